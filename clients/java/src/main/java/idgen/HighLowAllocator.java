package idgen;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;

/** Makes ids from a leased session, with no round trip for each. Share one between threads. */
public final class HighLowAllocator implements AutoCloseable {
  /** The next session is leased once so few ids are left, so that no caller waits for it. */
  private static final long RESERVE = 100_000_000;

  private final Database database;
  private final Fill fill;
  private final Stock<Lease> leases;

  private static final class Lease extends Batch {
    final byte[] template;
    final String token;

    Lease(byte[] template, long counter, String token) {
      super(counter, Math.max(counter, Id.COUNTERS_PER_SESSION - RESERVE), Id.COUNTERS_PER_SESSION);
      this.template = template;
      this.token = token;
    }
  }

  private HighLowAllocator(Connector connector, Options options) {
    database = new Database(connector, options.timeoutNanos());
    fill = options.fill();
    leases = new Stock<>(this::lease, this::release, options.timeoutNanos());
  }

  public static HighLowAllocator open(DataSource dataSource) {
    return open(dataSource, Options.DEFAULT);
  }

  public static HighLowAllocator open(DataSource dataSource, Options options) {
    return open(dataSource::getConnection, options);
  }

  /** Leases a session. It keeps no connection. */
  public static HighLowAllocator open(Connector connector, Options options) {
    return new HighLowAllocator(connector, options);
  }

  /** A new id of this class. */
  public String next(String idClass) {
    int classNumber = IdText.readClass(idClass);
    while (true) {
      Lease lease = leases.current();
      long counter = lease.take();
      if (counter == lease.fetchAt) {
        leases.fetchAhead();
      }
      if (counter < lease.end) {
        return IdText.print(lease.template, counter, classNumber);
      }
      leases.replace(lease);
    }
  }

  /** Tries once to give the rest of the session back. */
  @Override
  public void close() {
    leases.close();
  }

  private Lease lease(CompletableFuture<?> abandon) {
    List<String> row = database.callPatiently(abandon, "idgen_lease()");
    byte[] template = IdText.template(Long.parseLong(row.get(0)), fill);
    return new Lease(template, Long.parseLong(row.get(1)), row.get(2));
  }

  private void release(Lease lease) {
    String nextCounter = Long.toString(lease.withdraw());
    try {
      database.call(
          "idgen_release(?::pg_catalog.uuid, ?::pg_catalog.int8)", lease.token, nextCounter);
    } catch (IdgenException ignored) {
      // The rest of the session is skipped, as after a crash.
    }
  }
}
