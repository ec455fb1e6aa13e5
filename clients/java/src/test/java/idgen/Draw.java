package idgen;

import java.io.PrintStream;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * As the C++ client's draw.cpp, in two threads and without end.
 *
 * <p>Usage: Draw JDBC_URL high-low|leases|segment:SEQ TIMEOUT_MS
 */
public final class Draw {
  private static final int SEGMENT_SIZE = 100;

  private Draw() {}

  public static void main(String[] arguments) {
    Options options = Options.DEFAULT.withTimeout(Duration.ofMillis(Long.parseLong(arguments[2])));
    Supplier<Object> draw =
        drawing(() -> DriverManager.getConnection(arguments[0]), arguments[1], options);
    new Thread(() -> drawAndPrint(draw, System.out)).start();
    drawAndPrint(draw, System.out);
  }

  @SuppressWarnings("PMD.CloseResource") // it draws until it is killed
  private static Supplier<Object> drawing(Connector connector, String generator, Options options) {
    if ("leases".equals(generator)) {
      return () -> {
        try (HighLowAllocator leased = HighLowAllocator.open(connector, options)) {
          return leased.next("cls");
        }
      };
    }
    if ("high-low".equals(generator)) {
      HighLowAllocator ids = HighLowAllocator.open(connector, options);
      return () -> ids.next("cls");
    }
    String sequence = generator.replace("segment:", "");
    return SegmentAllocator.open(connector, sequence, SEGMENT_SIZE, options)::next;
  }

  private static void drawAndPrint(Supplier<Object> draw, PrintStream output) {
    while (!output.checkError()) {
      try {
        // One write for each line, so that a kill cannot tear it.
        output.print(draw.get() + "\n");
      } catch (IdgenException error) {
        System.err.println(error);
        if (!error.isTransient()) {
          Runtime.getRuntime().halt(1);
        }
      }
    }
  }
}
