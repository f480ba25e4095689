package dev.firsthand.worker;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An object that Firsthand has sent. Asking for a field that it lacks is our own failure. */
public final class Message {
  private final Map<String, Object> fields;

  Message(Map<String, Object> fields) {
    this.fields = fields;
  }

  public Set<String> names() {
    return fields.keySet();
  }

  /** Whether it has the field, and that is not null. */
  public boolean has(String name) {
    return fields.get(name) != null;
  }

  /** A message, a list, a text, a number, a truth value or null. */
  public Object get(String name) {
    Object value = fields.get(name);
    if (value == null && !fields.containsKey(name)) {
      throw new IllegalArgumentException("the message has no field " + name);
    }
    return value;
  }

  public String text(String name) {
    return (String) get(name);
  }

  public boolean flag(String name) {
    return (Boolean) get(name);
  }

  public long number(String name) {
    return (Long) get(name);
  }

  public int integer(String name) {
    return Math.toIntExact(number(name));
  }

  public double fraction(String name) {
    return ((Number) get(name)).doubleValue();
  }

  public Message message(String name) {
    return (Message) get(name);
  }

  @SuppressWarnings("unchecked")
  public List<Message> messages(String name) {
    return (List<Message>) get(name);
  }

  @SuppressWarnings("unchecked")
  public List<String> texts(String name) {
    return (List<String>) get(name);
  }

  @SuppressWarnings("unchecked")
  public List<Long> numbers(String name) {
    return (List<Long>) get(name);
  }

  /** An object whose values are all texts. */
  public Map<String, String> table(String name) {
    Map<String, String> table = new TreeMap<>();
    message(name).fields.forEach((key, value) -> table.put(key, (String) value));
    return table;
  }
}
