package idgen;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Calls idgen's functions, and gives up the calls that take too long. See docs/reference/protocol.md. */
record Database(Connector connector, long timeoutNanos) {
  private static final long CANCEL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** Tries once, for the timeout. */
  List<String> call(String invocation, String... parameters) {
    return call(false, never(), invocation, parameters);
  }

  /**
   * Tries once, and waits on until another connection finds that the call is not running. A call
   * that is given up skips what it asked for, so retries in a long outage could use up a sequence.
   */
  List<String> callPatiently(
      CompletableFuture<?> abandon, String invocation, String... parameters) {
    return call(true, abandon, invocation, parameters);
  }

  private List<String> call(
      boolean patiently, CompletableFuture<?> abandon, String invocation, String... parameters) {
    Attempt attempt =
        new Attempt(
            connector,
            sql -> "SELECT * FROM " + sql.schema() + "." + invocation + sql.callEnding(),
            parameters);
    try {
      do {
        Optional<List<String>> row = attempt.await(timeoutNanos, abandon);
        if (row.isPresent()) {
          return row.get();
        }
      } while (patiently && mayBeRunning(attempt, abandon));
      // A call that ends by itself spares the pool's connection.
      long grace = abandon.isDone() ? GRACE_NANOS : 0;
      return attempt.await(grace, never()).orElseThrow(IdgenException::timeout);
    } finally {
      // A backend that waits for a lock or a standby does not notice that its client has gone.
      if (attempt.giveUp() && attempt.greeting() != null) {
        ask(attempt.greeting().cancelCall(), CANCEL_NANOS, never());
      }
    }
  }

  private boolean mayBeRunning(Attempt attempt, CompletableFuture<?> abandon) {
    return attempt.greeting() != null
        && !abandon.isDone()
        && ask(attempt.greeting().findCall(), timeoutNanos, abandon)
            .map(found -> !found.isEmpty())
            .orElse(true);
  }

  private static CompletableFuture<?> never() {
    return new CompletableFuture<>();
  }

  private Optional<List<String>> ask(String sql, long nanos, CompletableFuture<?> abandon) {
    Attempt attempt = new Attempt(connector, greeting -> sql);
    try {
      return attempt.await(nanos, abandon);
    } catch (IdgenException unanswered) {
      return Optional.empty();
    } finally {
      attempt.giveUp();
    }
  }
}
