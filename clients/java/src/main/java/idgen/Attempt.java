package idgen;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * One statement on a connection of its own. It runs in another thread, so that it can be given up,
 * and so that a DataSource which goes by the thread cannot lend the caller's connection.
 */
final class Attempt {
  static final Executor THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(null, work, "idgen", 0, /* inheritThreadLocals= */ false);
            thread.setDaemon(true);
            return thread;
          });

  private final CompletableFuture<List<String>> answer = new CompletableFuture<>();
  /** Whoever takes it from here decides whether the connection is ended. */
  private final AtomicReference<Loan> loan = new AtomicReference<>();
  private volatile Loan.Greeting greeting;

  Attempt(Connector connector, Function<Loan.Greeting, String> sql, String... parameters) {
    THREADS.execute(
        () -> {
          try {
            answer.complete(run(connector, sql, parameters));
          } catch (RuntimeException | Error error) {
            answer.completeExceptionally(error);
          }
        });
  }

  /** Null until the statement is about to be sent. */
  Loan.Greeting greeting() {
    return greeting;
  }

  /** The answer, unless there is none in that time or by the time that {@code abandon} is done. */
  @SuppressWarnings("PMD.PreserveStackTrace") // the wrapper says nothing
  Optional<List<String>> await(long nanos, CompletableFuture<?> abandon) {
    try {
      CompletableFuture.anyOf(answer, abandon).get(nanos, TimeUnit.NANOSECONDS);
      return Optional.ofNullable(answer.getNow(null));
    } catch (TimeoutException expected) {
      return Optional.empty();
    } catch (InterruptedException interruption) {
      throw IdgenException.interrupted(interruption);
    } catch (ExecutionException failure) {
      Throwable cause = failure.getCause();
      throw cause instanceof IdgenException own
          ? own
          : new IdgenException(IdgenException.INTERNAL_ERROR, cause.toString(), cause);
    }
  }

  /** False if it had ended. */
  boolean giveUp() {
    boolean wasRunning = answer.cancel(false);
    Optional.ofNullable(loan.getAndSet(null)).ifPresent(Loan::abort);
    return wasRunning;
  }

  private List<String> run(
      Connector connector, Function<Loan.Greeting, String> sql, String... parameters) {
    try (Loan borrowed = new Loan(connector)) {
      loan.set(borrowed);
      try {
        greeting = answer.isDone() ? null : borrowed.greet();
        return answer.isDone() ? List.of() : borrowed.query(sql.apply(greeting), parameters);
      } catch (SQLException cause) {
        String state = Loan.stateOf(cause);
        IdgenException error =
            new IdgenException(
                state.isEmpty() ? IdgenException.CONNECTION_FAILURE : state,
                cause.getMessage(),
                cause);
        if (error.isTransient()) {
          borrowed.abort(); // it may lead to a server that is no longer the primary
        }
        throw error;
      } finally {
        if (loan.getAndSet(null) == null) {
          borrowed.abort(); // before it goes back, since giveUp may not have got that far
        }
      }
    }
  }
}
