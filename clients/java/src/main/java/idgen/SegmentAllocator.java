package idgen;

import idgen.SegmentSource.Segment;
import javax.sql.DataSource;

/** Hands out a sequence's values from one segment while the next is fetched. Share one. */
public final class SegmentAllocator implements AutoCloseable {
  private final Stock<Segment> segments;

  private SegmentAllocator(SegmentSource source, Options options) {
    segments = new Stock<>(source::fetch, Segment::withdraw, options.timeoutNanos());
  }

  public static SegmentAllocator open(DataSource dataSource, String sequence, int size) {
    return open(dataSource, sequence, size, Options.DEFAULT);
  }

  public static SegmentAllocator open(
      DataSource dataSource, String sequence, int size, Options options) {
    return open(dataSource::getConnection, sequence, size, options);
  }

  /**
   * Fetches the first segment. It keeps no connection.
   *
   * @param sequence a name as SQL would write it
   * @param size of a segment. They grow while they are used up within a tenth of a second.
   */
  public static SegmentAllocator open(
      Connector connector, String sequence, int size, Options options) {
    Database database = new Database(connector, options.timeoutNanos());
    return new SegmentAllocator(new SegmentSource(database, sequence, size), options);
  }

  /** The next value. One allocator's values increase. */
  public long next() {
    while (true) {
      Segment segment = segments.current();
      long place = segment.take();
      if (place == segment.fetchAt) {
        segments.fetchAhead();
      }
      if (place < segment.end) {
        return segment.first + place * segment.step;
      }
      segments.replace(segment);
    }
  }

  /** The values in hand are skipped. */
  @Override
  public void close() {
    segments.close();
  }
}
