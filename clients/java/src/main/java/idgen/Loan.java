package idgen;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;

/** A borrowed connection, on which each statement commits. Its methods block without a limit. */
final class Loan implements AutoCloseable {
  /** The columns of greeting.sql that hold SQL. */
  record Greeting(String schema, String callEnding, String findCall, String cancelCall) {}

  private static final String GREETING = SqlFiles.read("greeting.sql");

  private final Connection connection;
  private boolean autoCommitWasOff;
  private boolean wasReadOnly;

  Loan(Connector connector) {
    try {
      connection = connector.connect();
    } catch (SQLException | RuntimeException cause) {
      // For a login, poolers give other classes than these in an outage and for a mistake alike.
      String state = stateOf(cause);
      throw new IdgenException(
          state.matches("(22|28|3D|42)...") ? state : IdgenException.CANNOT_CONNECT,
          cause.getMessage(),
          cause);
    }
  }

  Greeting greet() throws SQLException {
    if (!connection.getAutoCommit()) {
      // The change commits what is open: the pool's own set-up, but never somebody's writes.
      if (query("SELECT pg_catalog.pg_current_xact_id_if_assigned()").get(0) != null) {
        throw new IdgenException(
            IdgenException.ACTIVE_TRANSACTION, "the connection was lent in a transaction");
      }
      autoCommitWasOff = true;
      connection.setAutoCommit(true);
    }
    // This also fails in a transaction that was begun behind JDBC's back.
    boolean readOnly = connection.isReadOnly();
    connection.setReadOnly(false);
    wasReadOnly = readOnly;

    List<String> row = query(GREETING);
    if (!row.get(0).isEmpty()) {
      throw new IdgenException(row.get(0), row.get(1));
    }
    return new Greeting(row.get(3), row.get(4), row.get(5), row.get(6));
  }

  /** The first row, which is empty if there is none. */
  List<String> query(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      List<String> row = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        if (result.next()) {
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
        }
      }
      for (SQLWarning one = statement.getWarnings(); one != null; one = one.getNextWarning()) {
        if (mayBeOfCancelledCommit(one)) {
          throw new IdgenException(IdgenException.QUERY_CANCELED, one.getMessage(), one);
        }
      }
      return row;
    }
  }

  /** Ends the connection, from any thread. A pool then gives the next call another. */
  void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | RuntimeException ignored) {
      // It has ended already.
    }
  }

  @Override
  public void close() {
    try (connection) {
      if (wasReadOnly) {
        connection.setReadOnly(true);
      }
      if (autoCommitWasOff) {
        connection.setAutoCommit(false);
      }
    } catch (SQLException ignored) {
      // What has committed stands.
    }
  }

  /** A commit whose wait for the standby is cut short succeeds, and a failover can undo it. */
  private static boolean mayBeOfCancelledCommit(SQLWarning warning) {
    try {
      Object report = warning.getClass().getMethod("getServerErrorMessage").invoke(warning);
      return "SyncRepWaitForLSN".equals(report.getClass().getMethod("getRoutine").invoke(report));
    } catch (ReflectiveOperationException ofAnotherDriver) {
      return "01000".equals(warning.getSQLState());
    }
  }

  /** A pool may wrap the driver's error. Empty if there is none. */
  static String stateOf(Throwable error) {
    if (error instanceof SQLException sql && sql.getSQLState() != null) {
      return sql.getSQLState();
    }
    return error.getCause() == null ? "" : stateOf(error.getCause());
  }
}
