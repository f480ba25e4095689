package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.List;

/** Names a test, and the class through which its framework reaches it. */
public final class Selector {
  private static final int FIELDS = 5;

  /** Its position in the list that it was read from. */
  public final int number;

  final String framework;
  final String entry;
  final String className;

  /** Empty for all that the entry has. */
  final String method;

  /** The JUnit Platform's unique id, if it is known. */
  final String id;

  private Selector(int number, List<String> fields) {
    this.number = number;
    framework = fields.get(0);
    entry = fields.get(1);
    className = fields.get(2);
    method = fields.get(3);
    id = fields.get(4);
  }

  /** Reads what the Rust side's {@code Selector::fields} gave for each test. */
  public static List<Selector> read(List<String> fields) {
    List<Selector> all = new ArrayList<>();
    for (int at = 0; at < fields.size(); at += FIELDS) {
      all.add(new Selector(all.size(), fields.subList(at, at + FIELDS)));
    }
    return all;
  }
}
