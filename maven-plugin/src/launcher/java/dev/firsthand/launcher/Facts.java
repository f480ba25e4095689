package dev.firsthand.launcher;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * A JSON object of a request. {@code crates/commands/plugin/src/protocol} says what each key means.
 */
public final class Facts implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Texts, numbers, booleans, and lists and maps of those. */
  private final LinkedHashMap<String, Object> values = new LinkedHashMap<>();

  /** Leaves a null out. A path becomes its text. */
  public Facts with(String key, Object value) {
    if (value != null) {
      values.put(key, plain(value));
    }
    return this;
  }

  /** Adds all of another's, over those of the same keys. */
  public Facts and(Facts more) {
    values.putAll(more.values);
    return this;
  }

  public Object get(String key) {
    return values.get(key);
  }

  /** Whether a setting is true, which a bare {@code -Pfirsthand.skip} is. */
  public boolean isOn(String key) {
    return values.containsKey(key) && values.get(key).toString().trim().matches("(?i)|true|1");
  }

  public boolean isOff(String key) {
    return values.containsKey(key) && values.get(key).toString().trim().matches("(?i)false|0");
  }

  /** Whether these settings have any rule. */
  public boolean hasRules() {
    return Parameters.RULES.stream().anyMatch(values::containsKey);
  }

  Map<String, Object> values() {
    return values;
  }

  private static Object plain(Object value) {
    if (value instanceof Facts) {
      return ((Facts) value).values;
    } else if (value instanceof Map) {
      Map<String, Object> entries = new LinkedHashMap<>();
      // A plugin may put any object among a project's properties.
      boolean isText = value instanceof Properties;
      ((Map<?, ?>) value)
          .forEach(
              (key, entry) ->
                  entries.put(key.toString(), isText ? entry.toString() : plain(entry)));
      return entries;
    } else if (value instanceof Iterable && !(value instanceof Path)) {
      List<Object> items = new ArrayList<>();
      ((Iterable<?>) value).forEach(item -> items.add(plain(item)));
      return items;
    }
    boolean isPlain = value == null || value instanceof Number || value instanceof Boolean;
    return isPlain ? value : value.toString();
  }
}
