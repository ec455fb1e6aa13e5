package idgen;

import java.time.Duration;
import java.util.Objects;

/**
 * An allocator's settings.
 *
 * @param timeout how long a call waits for the database, which is tried again meanwhile
 * @param fill of the ids that a {@link HighLowAllocator} prints
 */
public record Options(Duration timeout, Fill fill) {
  /** Ten seconds, and the server's fill. */
  public static final Options DEFAULT = new Options(Duration.ofSeconds(10), Fill.HASH);

  private static final Duration CENTURY = Duration.ofDays(36_500);

  public Options {
    Objects.requireNonNull(fill, "fill");
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IdgenException(
          IdgenException.INVALID_PARAMETER, "the timeout must be positive, not " + timeout);
    }
  }

  public Options withTimeout(Duration newTimeout) {
    return new Options(newTimeout, fill);
  }

  public Options withFill(Fill newFill) {
    return new Options(timeout, newFill);
  }

  /** A timeout that means "for ever" would overflow. */
  long timeoutNanos() {
    return (timeout.compareTo(CENTURY) < 0 ? timeout : CENTURY).toNanos();
  }
}
