package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the compact JSON that Firsthand sends. A library for this would be on the class path of the
 * user's tests.
 */
final class JsonReader {
  private final String text;
  private int at;

  private JsonReader(String text) {
    this.text = text;
  }

  static Message read(String line) {
    return (Message) new JsonReader(line).value();
  }

  private Object value() {
    switch (text.charAt(at)) {
      case '{':
        return object();
      case '[':
        return array();
      case '"':
        return string();
      case 't':
        return word("true", Boolean.TRUE);
      case 'f':
        return word("false", Boolean.FALSE);
      case 'n':
        return word("null", null);
      default:
        return number();
    }
  }

  private Message object() {
    Map<String, Object> fields = new HashMap<>(8);
    at++;
    while (!take('}')) {
      take(',');
      String name = string();
      take(':');
      fields.put(name, value());
    }
    return new Message(fields);
  }

  private List<Object> array() {
    List<Object> items = new ArrayList<>(4);
    at++;
    while (!take(']')) {
      take(',');
      items.add(value());
    }
    return items;
  }

  private String string() {
    int start = ++at;
    StringBuilder unescaped = null;
    for (char letter = text.charAt(at); letter != '"'; letter = text.charAt(at)) {
      if (letter == '\\') {
        unescaped = unescaped == null ? new StringBuilder() : unescaped;
        unescaped.append(text, start, at).append(escape());
        start = at;
      } else {
        at++;
      }
    }
    String rest = text.substring(start, at++);
    return unescaped == null ? rest : unescaped.append(rest).toString();
  }

  private char escape() {
    char kind = text.charAt(at + 1);
    if (kind == 'u') {
      at += 6;
      return (char) Integer.parseInt(text.substring(at - 4, at), 16);
    }
    at += 2;
    int control = "bfnrt".indexOf(kind);
    return control < 0 ? kind : "\b\f\n\r\t".charAt(control);
  }

  private Number number() {
    int start = at;
    boolean isWhole = true;
    for (char letter = text.charAt(at); ",]}".indexOf(letter) < 0; letter = text.charAt(++at)) {
      isWhole &= letter == '-' || (letter >= '0' && letter <= '9');
    }
    String digits = text.substring(start, at);
    if (isWhole) {
      return Long.valueOf(digits);
    }
    return Double.valueOf(digits);
  }

  private Object word(String word, Object value) {
    at += word.length();
    return value;
  }

  private boolean take(char expected) {
    boolean isThere = text.charAt(at) == expected;
    at += isThere ? 1 : 0;
    return isThere;
  }
}
