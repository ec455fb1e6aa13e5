package idgen;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;

/** The parts of a high-low id. Ids order as on the server, and print as it does. */
public record Id(long session, long counter, int classNumber)
    implements Comparable<Id>, Serializable {
  static final long COUNTERS_PER_SESSION = 36L * 36 * 36 * 36 * 36 * 36;

  private static final long SESSIONS_PER_NODE = 36L * 36 * 36 * 36;
  private static final Comparator<Id> ORDER =
      Comparator.comparingLong(Id::session)
          .thenComparingLong(Id::counter)
          .thenComparingInt(Id::classNumber);

  public Id {
    requireRange("session", session, 0, COUNTERS_PER_SESSION - 1, IdgenException.OUT_OF_RANGE);
    requireRange("counter", counter, 0, COUNTERS_PER_SESSION - 1, IdgenException.OUT_OF_RANGE);
    requireRange("class number", classNumber, 0, 36 * 36 * 36 - 1, IdgenException.OUT_OF_RANGE);
  }

  /** The id with these parts. It reserves nothing: new ids come from an allocator. */
  public static Id of(long session, long counter, String idClass) {
    return new Id(session, counter, IdText.readClass(idClass));
  }

  /** Reads any spelling that the server takes. */
  public static Id parse(String text) {
    return tryParse(text)
        .orElseThrow(() -> IdText.malformed("id", text, "an id is 6, 6 and 3 base-36 digits"));
  }

  /** As {@link #parse}, but empty if the text is no id. */
  public static Optional<Id> tryParse(String text) {
    return Optional.ofNullable(IdText.read(text));
  }

  /** As {@code idgen_shard}: session plus counter, modulo the number of shards. */
  public static int shard(Id id, int shards) {
    return shard(id.session + id.counter, shards);
  }

  /** As {@code idgen_shard}, for an id in any spelling. */
  public static int shard(String id, int shards) {
    return shard(parse(id), shards);
  }

  /** As {@code idgen_shard}, which reads a negative id as unsigned. */
  public static int shard(long id, int shards) {
    requireRange("shard count", shards, 1, Integer.MAX_VALUE, IdgenException.INVALID_PARAMETER);
    return (int) Long.remainderUnsigned(id, shards);
  }

  /** As {@code idgen_shard}: by the last 7 bytes. */
  public static int shard(UUID id, int shards) {
    return shard(id.getLeastSignificantBits() << 8 >>> 8, shards);
  }

  /** In lower case and without fill. */
  public String className() {
    return Integer.toString(classNumber, 36);
  }

  public int node() {
    return (int) (session / SESSIONS_PER_NODE);
  }

  public String text(Fill fill) {
    return IdText.print(IdText.template(session, fill), counter, classNumber);
  }

  public String url() {
    return text(Fill.ZERO);
  }

  @Override
  public String toString() {
    return text(Fill.HASH);
  }

  @Override
  @SuppressWarnings("PMD.OverrideBothEqualsAndHashCodeOnComparable") // a record has them
  public int compareTo(Id other) {
    return ORDER.compare(this, other);
  }

  static void requireRange(String what, long value, long lowest, long highest, String sqlState) {
    if (value < lowest || value > highest) {
      throw new IdgenException(
          sqlState, what + " " + value + " is outside " + lowest + " to " + highest);
    }
  }
}
