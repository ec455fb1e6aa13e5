package idgen.hibernate;

import org.hibernate.boot.registry.selector.spi.DialectSelector;
import org.hibernate.dialect.Database;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;

/** Puts {@link IdgenDialect} in the place of PostgreSQL's, whether that is detected or named. */
public final class DialectChoice implements DialectResolver {
  private static final long serialVersionUID = 1;

  @Override
  public Dialect resolveDialect(DialectResolutionInfo server) {
    boolean isPostgres =
        IdgenIntegrator.isSupported()
            && Database.POSTGRESQL.matchesResolutionInfo(server)
            && Database.POSTGRESQL.createDialect(server).getClass() == PostgreSQLDialect.class;
    return isPostgres ? new IdgenDialect(server) : null;
  }

  /** A class of its own, since Hibernate 5 loads the other and lacks this interface. */
  public static final class ByName implements DialectSelector {
    private static final long serialVersionUID = 1;

    @Override
    public Class<? extends Dialect> resolve(String name) {
      boolean isPostgres = name.matches("PostgreSQL|org.hibernate.dialect.PostgreSQLDialect");
      return isPostgres && IdgenIntegrator.isSupported() ? IdgenDialect.class : null;
    }
  }
}
