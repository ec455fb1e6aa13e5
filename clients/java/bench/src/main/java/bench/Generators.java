package bench;

import com.zaxxer.hikari.HikariDataSource;
import idgen.HighLowAllocator;
import idgen.SegmentAllocator;
import java.util.UUID;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.segment.SegmentChainId;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** All threads share each generator. The property {@code url} names the database. */
@State(Scope.Benchmark)
public class Generators {
  private static final int SEGMENT_SIZE = 1000;
  // CosId's own statements are MySQL's.
  private static final String RAISE =
      "UPDATE cosid SET last_max_id = last_max_id + ? WHERE name = ?";
  private static final String READ = "SELECT last_max_id FROM cosid WHERE name = ?";

  private HikariDataSource pool;
  private HighLowAllocator ids;
  private SegmentAllocator tickets;
  private SegmentChainId chain;
  /** No constant, so that reading it is measured too. */
  private String idClass;

  @Setup
  public void open() {
    pool = new HikariDataSource();
    pool.setJdbcUrl(System.getProperty("url"));
    pool.setMaximumPoolSize(2);
    idClass = "cls";
    ids = HighLowAllocator.open(pool);
    tickets = SegmentAllocator.open(pool, "ticket", SEGMENT_SIZE);
    chain =
        new SegmentChainId(
            new JdbcIdSegmentDistributor("bench", "ticket", SEGMENT_SIZE, RAISE, READ, pool));
  }

  @TearDown
  public void close() {
    chain.close();
    tickets.close();
    ids.close();
    pool.close();
  }

  @Benchmark
  public String highLow() {
    return ids.next(idClass);
  }

  @Benchmark
  public String uuid() {
    return UUID.randomUUID().toString();
  }

  @Benchmark
  public long segments() {
    return tickets.next();
  }

  @Benchmark
  public long cosid() {
    return chain.generate();
  }
}
