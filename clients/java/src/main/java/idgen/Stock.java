package idgen;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** The batch that callers draw from, and the next, which is fetched ahead. */
final class Stock<T extends Batch> {
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final Function<CompletableFuture<?>, T> fetch;
  private final Consumer<T> retire;
  private final long timeoutNanos;
  private volatile T current;

  // Not a monitor, which before Java 24 would pin a virtual thread that waits.
  private final ReentrantLock lock = new ReentrantLock(); // guards all below
  private final Condition changed = lock.newCondition();
  private boolean closed;
  private T spare;
  private CompletableFuture<?> abandonFetch; // null unless one is under way
  private IdgenException outage; // why it is being retried
  private IdgenException refusal; // why the last one was given up

  /**
   * Waits for the first batch.
   *
   * @param fetch makes one attempt, which ends soon after its argument is done
   * @param retire gets each batch that nobody can draw from any more, and does not throw
   */
  Stock(Function<CompletableFuture<?>, T> fetch, Consumer<T> retire, long timeoutNanos) {
    this.fetch = fetch;
    this.retire = retire;
    this.timeoutNanos = timeoutNanos;
    try {
      replace(null);
    } catch (IdgenException error) {
      close();
      throw error;
    }
  }

  T current() {
    return current;
  }

  void fetchAhead() {
    lock.lock();
    try {
      if (!closed && spare == null && abandonFetch == null) {
        CompletableFuture<?> abandon = new CompletableFuture<>();
        Attempt.THREADS.execute(() -> fetchThroughOutages(abandon));
        abandonFetch = abandon;
      }
    } finally {
      lock.unlock();
    }
  }

  /** Returns once another batch is current. */
  void replace(T usedUp) {
    lock.lock();
    try {
      // A refusal from before this call is not reported: its cause may have been mended.
      IdgenException earlierRefusal = refusal;
      for (long left = timeoutNanos; current == usedUp; left = changed.awaitNanos(left)) {
        if (closed) {
          throw IdgenException.closed();
        } else if (spare != null) {
          takeSpare();
          return;
        } else if (refusal != earlierRefusal) {
          throw refusal.copy();
        } else if (left <= 0) {
          throw outage == null ? IdgenException.timeout() : outage.copy();
        }
        fetchAhead();
      }
    } catch (InterruptedException interruption) {
      throw IdgenException.interrupted(interruption);
    } finally {
      lock.unlock();
    }
  }

  void close() {
    T unused;
    lock.lock();
    try {
      if (closed) {
        return;
      }
      closed = true;
      changed.signalAll();
      while (abandonFetch != null) {
        abandonFetch.complete(null);
        changed.awaitUninterruptibly();
      }
      unused = spare;
    } finally {
      lock.unlock();
    }
    if (current != null) {
      retire.accept(current);
    }
    if (unused != null) {
      retire.accept(unused);
    }
  }

  private void takeSpare() {
    T usedUp = current;
    current = spare;
    spare = null;
    if (usedUp != null) {
      Attempt.THREADS.execute(() -> retire.accept(usedUp));
    }
  }

  private void fetchThroughOutages(CompletableFuture<?> abandon) {
    T fetched = null;
    IdgenException failure = null;
    try {
      // The first retry comes at once: mostly an idle connection had been closed.
      for (long pause = 0; fetched == null && !abandon.isDone(); pause = longerThan(pause)) {
        try {
          fetched = fetch.apply(abandon);
        } catch (IdgenException error) {
          if (!error.isTransient()) {
            throw error;
          }
          report(() -> outage = error);
          abandon.copy().completeOnTimeout(null, pause, TimeUnit.MILLISECONDS).join();
        }
      }
    } catch (IdgenException error) {
      failure = error;
    } catch (RuntimeException | Error error) {
      failure = new IdgenException(IdgenException.INTERNAL_ERROR, error.toString(), error);
    }
    endFetch(fetched, failure);
  }

  private void endFetch(T fetched, IdgenException failure) {
    report(
        () -> {
          spare = fetched;
          refusal = failure == null ? refusal : failure;
          outage = null;
          abandonFetch = null;
        });
  }

  private void report(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private static long longerThan(long pause) {
    return Math.min(Math.max(2 * pause, 10), LONGEST_PAUSE_MILLIS);
  }
}
