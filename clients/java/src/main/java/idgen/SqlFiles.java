package idgen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The SQL that the jar carries. */
public final class SqlFiles {
  private SqlFiles() {}

  /**
   * The portable edition, as one statement that installs into the first schema of the search_path,
   * or updates. It is the resource {@code idgen/portable.sql}.
   */
  public static String portableEdition() {
    return read("portable.sql");
  }

  static String read(String name) {
    try (InputStream file = SqlFiles.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
