package idgen;

import java.util.concurrent.atomic.AtomicLong;

/** Places that threads take one by one: the counters of a session, or the values of a segment. */
class Batch {
  final long end;
  /** Whoever takes this place has the next batch fetched. */
  final long fetchAt;

  private final AtomicLong next;

  Batch(long first, long fetchAt, long end) {
    this.next = new AtomicLong(first);
    this.fetchAt = fetchAt;
    this.end = end;
  }

  /** From {@link #end} on, there is none left. */
  final long take() {
    return next.getAndIncrement();
  }

  /** Ends all taking, and returns a place above all that were taken. */
  final long withdraw() {
    return Math.min(next.getAndSet(end), end);
  }
}
