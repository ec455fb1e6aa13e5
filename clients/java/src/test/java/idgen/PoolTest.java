package idgen;

import static idgen.TestDatabase.FOR_EVER;
import static idgen.TestDatabase.IMPATIENT;
import static idgen.TestDatabase.stateOf;
import static idgen.TestDatabase.value;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;

@Tag(TestDatabase.TAG)
@Timeout(120)
class PoolTest {
  private static final String WAITING =
      " FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

  private final TestDatabase database = new TestDatabase("CREATE SEQUENCE ticket");

  private Connection lockingTheSequence() throws SQLException {
    Connection locker = database.source.getConnection();
    value(locker, "BEGIN; ALTER SEQUENCE ticket NO CYCLE");
    return locker;
  }

  @Test
  void aLeaseCommitsWhateverThePoolsSettingsAndLeavesThem() throws SQLException {
    try (var pool = database.pool(1)) {
      pool.setAutoCommit(false);
      pool.setReadOnly(true);
      pool.setIsolateInternalQueries(true);
      pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
      pool.setConnectionInitSql("SET client_min_messages = error");
      try (var ids = HighLowAllocator.open(pool);
          Connection lent = pool.getConnection()) {
        assertEquals("#####1#####0cls", ids.next("cls"));
        assertEquals("1 leased 0", database.sessions());
        assertFalse(lent.getAutoCommit());
        assertEquals("on", value(lent, "SHOW transaction_read_only"));
        assertEquals("error", value(lent, "SHOW client_min_messages"));
      }
      assertEquals("1 parked 1", database.sessions());
    }
  }

  @Test
  void aConnectionInSomebodysTransactionIsRefused() throws SQLException {
    try (Connection writing = database.source.getConnection();
        Connection begun = database.source.getConnection()) {
      writing.setAutoCommit(false);
      value(writing, "CREATE TABLE unfinished ()");
      value(begun, "BEGIN");
      assertEquals("25001", stateOf(() -> HighLowAllocator.open(() -> writing, FOR_EVER)));
      assertEquals("25001", stateOf(() -> HighLowAllocator.open(() -> begun, FOR_EVER)));
    }
    assertNull(database.value("SELECT to_regclass('unfinished')"));
    assertNull(database.sessions());
  }

  @Test
  void aPoolWithNothingToLendTimesOutAndLosesNoConnection() throws SQLException {
    try (var pool = database.pool(1)) {
      try (Connection held = pool.getConnection()) {
        assertEquals("08006", stateOf(() -> HighLowAllocator.open(pool, IMPATIENT)));
        assertFalse(held.isClosed());
      }
      try (var ids = HighLowAllocator.open(pool)) {
        assertEquals("#####1#####0cls", ids.next("cls"));
      }
    }
  }

  @Test
  void aPoolsConnectionToAServerThatIsReadOnlyIsEnded() {
    database.source.setOptions("-c default_transaction_read_only=on");
    try (var pool = database.pool(2)) {
      assertEquals("25006", stateOf(() -> HighLowAllocator.open(pool, IMPATIENT)));
      database.source.setOptions(null);
      try (var ids = HighLowAllocator.open(pool)) {
        assertEquals("#####1#####0cls", ids.next("cls"));
      }
    }
  }

  @Test
  void aFunctionThatFailsIsCalledAgain() {
    AtomicInteger calls = new AtomicInteger();
    Connector withToken =
        () -> {
          if (calls.incrementAndGet() < 3) {
            throw new IllegalStateException("no token yet");
          }
          return database.source.getConnection();
        };
    try (var ids = HighLowAllocator.open(withToken, Options.DEFAULT)) {
      assertEquals("#####1#####0cls", ids.next("cls"));
    }
  }

  @Test
  void aSilentHostTimesOut() throws IOException {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      var source = new PGSimpleDataSource();
      source.setUrl("jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/?sslmode=disable");
      assertEquals("08006", stateOf(() -> HighLowAllocator.open(source, IMPATIENT)));
    }
  }

  @Test
  @SuppressWarnings("PMD.CloseResource") // closing is what is tested
  void aFetchThatWaitsIsNotBegunAgainAndEndsWithTheAllocator() throws SQLException {
    // The role that cancels must be the one that logged in.
    database.value("GRANT ALL ON ticket TO pg_monitor; GRANT USAGE ON SCHEMA public TO pg_monitor");
    try (var pool = database.pool(1)) {
      pool.setConnectionInitSql("SET ROLE pg_monitor");
      Options options = IMPATIENT.withTimeout(IMPATIENT.timeout().multipliedBy(3));
      var tickets = SegmentAllocator.open(pool, "ticket", 1, options);
      try (Connection locker = lockingTheSequence()) {
        assertEquals(1, tickets.next());
        database.waitUntil("count(*) = 1" + WAITING);
        String request = database.value("SELECT concat(pid, query_start)" + WAITING);
        assertEquals("08006", stateOf(tickets::next));
        assertEquals("08006", stateOf(tickets::next));
        assertEquals(request, database.value("SELECT concat(pid, query_start)" + WAITING));
        tickets.close();
        database.waitUntil("count(*) = 0" + WAITING);
        assertFalse(locker.isClosed());
      }
    }
  }

  @Test
  void anInterruptEndsTheWaitAndStaysSet() throws SQLException {
    try (var tickets = SegmentAllocator.open(database.source, "ticket", 1, FOR_EVER);
        Connection locker = lockingTheSequence()) {
      assertEquals(1, tickets.next());
      Thread.currentThread().interrupt();
      assertEquals("57014", stateOf(tickets::next));
      assertTrue(Thread.interrupted());
      value(locker, "ROLLBACK");
      assertEquals(2, tickets.next());
    }
  }
}
