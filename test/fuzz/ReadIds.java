import static java.nio.charset.StandardCharsets.UTF_8;

import idgen.Id;
import idgen.IdgenException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HexFormat;
import java.util.function.Supplier;

/** As read_ids.mjs, with the Java client. */
class ReadIds {
  static String outcome(Supplier<Id> read) {
    try {
      return read.get().toString();
    } catch (IdgenException error) {
      return error.sqlState();
    }
  }

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(line -> new String(HexFormat.of().parseHex(line), UTF_8))
        .map(text -> outcome(() -> Id.parse(text)) + " " + outcome(() -> Id.of(0, 0, text)))
        .forEach(System.out::println);
  }
}
