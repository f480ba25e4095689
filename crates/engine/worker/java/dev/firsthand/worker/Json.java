package dev.firsthand.worker;

import java.util.LinkedHashMap;
import java.util.Map;

/** Writes maps, lists, texts, numbers and truth values as JSON in ASCII. */
public final class Json {
  private Json() {}

  /** An object, from the name and the value of each field in turn. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int at = 0; at < namesAndValues.length; at += 2) {
      fields.put((String) namesAndValues[at], namesAndValues[at + 1]);
    }
    return fields;
  }

  public static String of(Object value) {
    return append(new StringBuilder(), value).toString();
  }

  private static StringBuilder append(StringBuilder out, Object value) {
    if (value instanceof Map) {
      String separator = "";
      out.append('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        append(append(out.append(separator), entry.getKey()).append(':'), entry.getValue());
        separator = ",";
      }
      return out.append('}');
    }
    if (value instanceof Iterable) {
      String separator = "";
      out.append('[');
      for (Object item : (Iterable<?>) value) {
        append(out.append(separator), item);
        separator = ",";
      }
      return out.append(']');
    }
    return value instanceof CharSequence ? quote(out, value.toString()) : out.append(value);
  }

  private static StringBuilder quote(StringBuilder out, String text) {
    out.append('"');
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (Character.isSurrogate(letter) && !isPaired(text, at)) {
        letter = '\uFFFD';
      }
      if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
        out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
      } else {
        out.append(letter);
      }
    }
    return out.append('"');
  }

  private static boolean isPaired(String text, int at) {
    int first = Character.isHighSurrogate(text.charAt(at)) ? at : at - 1;
    return first >= 0 && Character.isSupplementaryCodePoint(text.codePointAt(first));
  }
}
