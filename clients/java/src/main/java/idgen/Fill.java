package idgen;

/** What stands before the digits of each part of an id. */
public enum Fill {
  /** As the server prints: {@code #####1#####0cls}. */
  HASH('#'),
  /** For a URL, where {@code #} would end the path: {@code 000001000000cls}. */
  ZERO('0');

  final byte character;

  Fill(char character) {
    this.character = (byte) character;
  }
}
