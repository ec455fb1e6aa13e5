package idgen;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.function.Executable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A new database. test/frameworks/test_java_client.py runs these tests on a throwaway server, with
 * the templates of test/harness/client_databases.py.
 */
public final class TestDatabase {
  /** The tag of the tests that need that server. */
  public static final String TAG = "server";

  static final Options IMPATIENT = Options.DEFAULT.withTimeout(Duration.ofMillis(500));
  /** Whatever is retried under this timeout outlasts the test. */
  static final Options FOR_EVER = Options.DEFAULT.withTimeout(Duration.ofSeconds(Long.MAX_VALUE));

  public final PGSimpleDataSource source = new PGSimpleDataSource();

  public TestDatabase(String setUp) {
    this(setUp, "with_idgen");
  }

  TestDatabase(String setUp, String template) {
    source.setUrl(System.getenv("IDGEN_TEST_URL"));
    String name = "test_" + UUID.randomUUID().toString().replace("-", "");
    value("CREATE DATABASE " + name + " TEMPLATE " + template);
    source.setDatabaseName(name);
    value(setUp);
  }

  /** The first of the first row, or null. */
  public String value(String sql) {
    try (Connection connection = source.getConnection()) {
      return value(connection, sql);
    } catch (SQLException error) {
      throw new IllegalStateException(error);
    }
  }

  static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      try (ResultSet rows = statement.getResultSet()) {
        return rows != null && rows.next() ? rows.getString(1) : null;
      }
    }
  }

  public HikariDataSource pool(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(source);
    pool.setMaximumPoolSize(size);
    return pool;
  }

  /** Such as "1 parked 40, 2 leased 0". */
  public String sessions() {
    return value(
        "SELECT string_agg(concat_ws(' ', session, state, next_counter), ', ' ORDER BY session)"
            + " FROM idgen_sessions WHERE state <> 'frontier'");
  }

  void waitUntil(String condition) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (!"t".equals(value("SELECT " + condition))) {
      assertTrue(Instant.now().isBefore(deadline), condition);
      LockSupport.parkNanos(10_000_000);
    }
  }

  static String stateOf(Executable call) {
    return assertThrows(IdgenException.class, call).sqlState();
  }
}
