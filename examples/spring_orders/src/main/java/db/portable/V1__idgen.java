package db.portable;

import idgen.SqlFiles;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;

/** Installs the portable edition from the jar. Flyway takes the version from the class's name. */
@SuppressWarnings("PMD.ClassNamingConventions")
public class V1__idgen extends BaseJavaMigration {
  @Override
  public void migrate(Context context) throws SQLException {
    try (Statement statement = context.getConnection().createStatement()) {
      statement.execute(SqlFiles.portableEdition());
    }
  }
}
