package idgen;

import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Fetches a sequence's segments, each of a size that suits the demand. One call at a time. */
final class SegmentSource {
  private static final int LARGEST_SIZE = 1_000_000_000;
  /** Well below what the portable edition gives a role that does not own the sequence. */
  private static final int LARGEST_GROWN_SIZE = 2_000_000;

  private static final long SHORT_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LONG_LIFE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Database database;
  private final String sequence;
  private final int askedSize;
  private int size;
  private long fetches;
  private long lastFetch;

  static final class Segment extends Batch {
    final long first;
    final long step;

    Segment(long first, long step, long count) {
      super(0, 0, count);
      this.first = first;
      this.step = step;
    }
  }

  SegmentSource(Database database, String sequence, int size) {
    Id.requireRange("segment size", size, 1, LARGEST_SIZE, IdgenException.INVALID_PARAMETER);
    if (sequence == null || sequence.contains("\0")) {
      throw new IdgenException(IdgenException.INVALID_PARAMETER, "invalid name of a sequence");
    }
    this.database = database;
    this.sequence = sequence;
    this.askedSize = size;
    this.size = size;
  }

  /** Near the sequence's end the segments get shorter, so that its last value is used. */
  Segment fetch(CompletableFuture<?> abandon) {
    for (int tried = suitableSize(); ; tried /= 2) {
      try {
        Segment segment = request(tried, abandon);
        size = tried;
        fetches++;
        lastFetch = System.nanoTime();
        return segment;
      } catch (IdgenException error) {
        if (tried == 1 || !IdgenException.SEQUENCE_EXHAUSTED.equals(error.sqlState())) {
          throw error;
        }
      }
    }
  }

  /** From the third on, a fetch follows the last by as long as a segment has lasted. */
  private int suitableSize() {
    long life = System.nanoTime() - lastFetch;
    if (size < askedSize || fetches >= 2 && life < SHORT_LIFE_NANOS) {
      return Math.min(2 * size, Math.max(askedSize, LARGEST_GROWN_SIZE));
    }
    return life > LONG_LIFE_NANOS ? Math.max(size / 2, askedSize) : size;
  }

  private Segment request(int count, CompletableFuture<?> abandon) {
    List<BigInteger> row =
        database
            .callPatiently(
                abandon,
                "idgen_segment(?::pg_catalog.regclass, ?::pg_catalog.int8)",
                sequence,
                Integer.toString(count))
            .stream()
            .map(BigInteger::new)
            .toList();
    // The span need not fit a long.
    long steps = row.get(1).subtract(row.get(0)).divide(row.get(2)).longValue();
    return new Segment(row.get(0).longValue(), row.get(2).longValue(), steps + 1);
  }
}
