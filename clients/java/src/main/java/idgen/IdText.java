package idgen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** The text of an id: session, counter and class in base 36. */
final class IdText {
  static final int NUMBER_LENGTH = 6;
  static final int CLASS_LENGTH = 3;
  static final int LENGTH = 2 * NUMBER_LENGTH + CLASS_LENGTH;

  private static final byte[] DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz".getBytes(ISO_8859_1);

  private IdText() {}

  /** The text with the session alone, for {@link #print}. */
  static byte[] template(long session, Fill fill) {
    byte[] text = new byte[LENGTH];
    Arrays.fill(text, fill.character);
    write(session, text, NUMBER_LENGTH);
    return text;
  }

  static String print(byte[] template, long counter, int classNumber) {
    byte[] text = template.clone();
    write(counter, text, 2 * NUMBER_LENGTH);
    write(classNumber, text, LENGTH);
    return new String(text, ISO_8859_1);
  }

  /** Null if the text is no id. */
  static Id read(String text) {
    String bare = stripped(text);
    if (bare.length() != LENGTH) {
      return null;
    }
    long session = readField(bare, 0, NUMBER_LENGTH);
    long counter = readField(bare, NUMBER_LENGTH, 2 * NUMBER_LENGTH);
    long classNumber = readField(bare, 2 * NUMBER_LENGTH, LENGTH);
    return (session | counter | classNumber) < 0
        ? null
        : new Id(session, counter, (int) classNumber);
  }

  static int readClass(String text) {
    String bare = stripped(text);
    long number = bare.length() <= CLASS_LENGTH ? readField(bare, 0, bare.length()) : -1;
    if (number < 0) {
      throw malformed("class", text, "a class is 1 to 3 base-36 digits");
    }
    return (int) number;
  }

  static IdgenException malformed(String what, String text, String rule) {
    String shown =
        text == null ? "null" : '"' + text.substring(0, Math.min(text.length(), 60)) + '"';
    return new IdgenException(
        IdgenException.INVALID_TEXT, "invalid " + what + " " + shown + ": " + rule);
  }

  private static void write(long number, byte[] text, int end) {
    int at = end;
    long rest = number;
    do {
      text[--at] = DIGITS[(int) (rest % 36)];
      rest /= 36;
    } while (rest > 0);
  }

  /** Digits with # on one side, or else negative. */
  private static long readField(String text, int start, int end) {
    int first = start;
    while (first < end && text.charAt(first) == '#') {
      first++;
    }
    int last = end;
    while (first == start && last > first && text.charAt(last - 1) == '#') {
      last--;
    }
    long number = first < last ? 0 : -1;
    for (int at = first; at < last; at++) {
      char character = text.charAt(at);
      // Character.digit also takes the digits of other scripts.
      int digit = character < 128 ? Character.digit(character, 36) : -1;
      if (digit < 0) {
        return -1;
      }
      number = number * 36 + digit;
    }
    return number;
  }

  /** Of ASCII's white space only, as on the server. */
  private static String stripped(String text) {
    int start = 0;
    int end = text == null ? 0 : text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return start == end ? "" : text.substring(start, end);
  }

  private static boolean isSpace(char character) {
    return character == ' ' || character >= '\t' && character <= '\r';
  }
}
