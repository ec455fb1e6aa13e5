package idgen.hibernate;

import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;

/**
 * PostgreSQL's dialect, but with lists for the keys of a batch once there is an {@link Idgen}.
 * Hibernate would send an array of plain strings, in which the portable edition finds no id.
 */
public class IdgenDialect extends PostgreSQLDialect {
  private volatile boolean hasIds;

  public IdgenDialect() {
    super();
  }

  public IdgenDialect(DialectResolutionInfo server) {
    super(server);
  }

  @Override
  public boolean useArrayForMultiValuedParameters() {
    return !hasIds && super.useArrayForMultiValuedParameters();
  }

  void expectIds() {
    hasIds = true;
  }
}
