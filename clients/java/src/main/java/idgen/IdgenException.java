package idgen;

import java.util.stream.Stream;

/** A failure of the client or of the database. An allocator stays usable after one. */
public final class IdgenException extends RuntimeException {
  static final String CANNOT_CONNECT = "08001";
  static final String CONNECTION_FAILURE = "08006";
  static final String OUT_OF_RANGE = "22003";
  static final String SEQUENCE_EXHAUSTED = "2200H";
  static final String INVALID_PARAMETER = "22023";
  static final String INVALID_TEXT = "22P02";
  static final String ACTIVE_TRANSACTION = "25001";
  static final String WRONG_STATE = "55000";
  static final String QUERY_CANCELED = "57014";
  static final String INTERNAL_ERROR = "XX000";

  private static final long serialVersionUID = 1;

  private final String sqlState;

  IdgenException(String sqlState, String message) {
    this(sqlState, message, null);
  }

  IdgenException(String sqlState, String message, Throwable cause) {
    super(message, cause);
    this.sqlState = sqlState;
  }

  static IdgenException timeout() {
    return new IdgenException(
        CONNECTION_FAILURE, "the database did not answer in time, or the pool had no connection");
  }

  static IdgenException closed() {
    return new IdgenException(WRONG_STATE, "the allocator is closed");
  }

  static IdgenException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IdgenException(QUERY_CANCELED, "the wait for the database was interrupted", cause);
  }

  public String sqlState() {
    return sqlState;
  }

  /** Whether it may pass by itself, as an outage does. */
  public boolean isTransient() {
    return Stream.of(
            "08", // no connection
            "25006", // read only: a standby that is about to be promoted
            "40", // deadlock or serialization failure
            "53", // out of connections, memory or disk
            "55P03", // lock timeout
            "57") // cancelled or shutting down
        .anyMatch(sqlState::startsWith);
  }

  @Override
  public String getMessage() {
    return super.getMessage() + " (SQLSTATE " + sqlState + ")";
  }

  /** With the stack of the thread that throws it. */
  IdgenException copy() {
    return new IdgenException(sqlState, super.getMessage(), getCause());
  }
}
