package idgen;

import static idgen.TestDatabase.FOR_EVER;
import static idgen.TestDatabase.stateOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag(TestDatabase.TAG)
@Timeout(120)
class AllocatorTest {
  private final TestDatabase database = new TestDatabase("CREATE SEQUENCE ticket");

  private static <T> List<T> take(Supplier<T> draw, int count) {
    return Stream.generate(draw).limit(count).toList();
  }

  private void parkWith(long countersLeft) {
    database.value(
        "SELECT idgen_release(token, (36 ^ 6)::bigint - " + countersLeft + ") FROM idgen_lease()");
  }

  @Test
  void idsAreTheServersAndTheNextLeaseGoesOn() {
    List<String> drawn = new ArrayList<>();
    for (int count : new int[] {1295, 0, 1400}) {
      try (var ids = HighLowAllocator.open(database.source)) {
        drawn.addAll(take(() -> ids.next("AB"), count));
      }
    }
    assertEquals(
        database.value(
            "SELECT string_agg(idgen_make(1, n, 'ab')::text, ' ' ORDER BY n)"
                + " FROM generate_series(0, 2694) n"),
        String.join(" ", drawn));
    assertEquals("1 parked 2695", database.sessions());
    try (var ids = HighLowAllocator.open(database.source, Options.DEFAULT.withFill(Fill.ZERO))) {
      assertEquals("00000100022v00a", ids.next("a"));
    }
  }

  @Test
  void theNextSessionIsLeasedAheadAndTheUsedUpOneEnded() {
    parkWith(2);
    try (var ids = HighLowAllocator.open(database.source)) {
      assertEquals("#####1zzzzzy##a", ids.next("a"));
      database.waitUntil("count(*) = 2 FROM idgen_sessions WHERE state = 'leased'");
      assertEquals(List.of("#####1zzzzzz##a", "#####2#####0##a"), take(() -> ids.next("a"), 2));
      database.waitUntil("count(*) = 1 FROM idgen_sessions WHERE state = 'leased'");
    }
    assertEquals("2 parked 1", database.sessions());
  }

  @Test
  void threadsGetIncreasingValuesWithNoRepeat() throws Exception {
    drawInThreads(Executors.newFixedThreadPool(8), 8, 20_000);
  }

  @Test
  void virtualThreadsDoToo() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21);
    Object threads = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    drawInThreads((ExecutorService) threads, 10_000, 16);
  }

  private void drawInThreads(ExecutorService threads, int tasks, int each) throws Exception {
    parkWith(50_000);
    try (var ids = HighLowAllocator.open(database.source, FOR_EVER);
        var tickets = SegmentAllocator.open(database.source, "ticket", 3, FOR_EVER)) {
      Callable<List<String>> ofIds = () -> take(() -> ids.next("cls"), each);
      Callable<List<String>> ofTickets = () -> take(() -> "%09d".formatted(tickets.next()), each);
      Set<String> all = new HashSet<>();
      for (Callable<List<String>> draw : List.of(ofIds, ofTickets)) {
        for (Future<List<String>> task : threads.invokeAll(Collections.nCopies(tasks, draw))) {
          assertEquals(task.get().stream().sorted().toList(), task.get());
          all.addAll(task.get());
        }
      }
      assertEquals(2 * tasks * each, all.size());
    } finally {
      threads.shutdown();
    }
  }

  @Test
  @SuppressWarnings("PMD.CloseResource") // closing is what is tested
  void closingWhileThreadsDrawReleasesAboveAllOfThem() throws InterruptedException {
    var drawn = new ConcurrentLinkedQueue<String>();
    for (int round = 0; round < 10; round++) {
      var ids = HighLowAllocator.open(database.source);
      Runnable drawUntilClosed =
          () -> stateOf(() -> Stream.generate(() -> ids.next("cls")).forEach(drawn::add));
      List<Thread> threads = take(() -> new Thread(drawUntilClosed), 3);
      threads.forEach(Thread::start);
      ids.close();
      for (Thread thread : threads) {
        thread.join();
      }
      ids.close();
      assertEquals("55000", stateOf(() -> ids.next("cls")));
    }
    assertEquals(drawn.size(), new HashSet<>(drawn).size());
    assertEquals("1 parked " + drawn.size(), database.sessions());
  }

  @Test
  void segmentsReachTheEndAndGoOnWhenItIsMoved() {
    database.value("CREATE SEQUENCE \"a'b?\" MINVALUE -6 START -6 INCREMENT 3 MAXVALUE 100");
    try (var values = SegmentAllocator.open(database.source, "\"a'b?\"", 8, FOR_EVER)) {
      assertEquals(
          LongStream.range(-2, 34).map(n -> 3 * n).boxed().toList(), take(values::next, 36));
      assertEquals("2200H", stateOf(values::next));
      database.value("ALTER SEQUENCE \"a'b?\" NO MAXVALUE");
      assertEquals(102, values.next());
    }
  }

  @Test
  void aSegmentMaySpanMoreThanALongHolds() {
    long step = Long.MAX_VALUE / 2;
    database.value("CREATE SEQUENCE wide MINVALUE %d INCREMENT %d".formatted(-2 * step, step));
    try (var values = SegmentAllocator.open(database.source, "wide", 4)) {
      assertEquals(List.of(-2 * step, -step, 0L, step, 2 * step), take(values::next, 5));
    }
  }

  @Test
  void segmentsGrowOnlyWithTheDemand() {
    try (var tickets = SegmentAllocator.open(database.source, "ticket", 10)) {
      assertEquals(1, tickets.next());
      database.waitUntil("last_value >= 20 FROM ticket");
    }
    assertEquals("21", database.value("SELECT idgen_incr('ticket')"));
    int[] fetches = {0};
    Connector counting =
        () -> {
          fetches[0]++;
          return database.source.getConnection();
        };
    try (var tickets = SegmentAllocator.open(counting, "ticket", 1, Options.DEFAULT)) {
      take(tickets::next, 10_000);
    }
    assertTrue(fetches[0] < 1000, fetches[0] + " fetches");
  }

  @Test
  void idgenIsFoundOffTheSearchPath() {
    TestDatabase other = new TestDatabase("", "with_idgen_off_path");
    try (var ids = HighLowAllocator.open(other.source)) {
      assertEquals("#####1#####0cls", ids.next("cls"));
    }
  }

  @Test
  void mistakesAreNotRetried() {
    var source = database.source;
    assertEquals("22023", stateOf(() -> SegmentAllocator.open(source, "ticket", 0)));
    assertEquals("22023", stateOf(() -> SegmentAllocator.open(source, "a\0", 1)));
    assertEquals("22023", stateOf(() -> Options.DEFAULT.withTimeout(Duration.ZERO)));
    assertEquals("42P01", stateOf(() -> SegmentAllocator.open(source, "absent", 1, FOR_EVER)));
    var bare = new TestDatabase("", "template0").source;
    assertEquals("42704", stateOf(() -> HighLowAllocator.open(bare, FOR_EVER)));
    bare.setDatabaseName("absent");
    assertEquals("3D000", stateOf(() -> HighLowAllocator.open(bare, FOR_EVER)));
    source.setUser("absent");
    assertEquals("28000", stateOf(() -> HighLowAllocator.open(source, FOR_EVER)));
  }
}
