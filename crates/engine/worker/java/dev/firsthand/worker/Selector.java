package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.List;

/** Names a test, and the class through which its framework reaches it. */
public final class Selector {
  /** Its position in the list that it was read from. */
  public final int number;

  final String framework;
  final String entry;
  final String className;

  /** Empty for all that the entry has. */
  final String method;

  /** The JUnit Platform's unique id, if it is known. */
  final String id;

  private Selector(int number, Message selector) {
    this.number = number;
    framework = selector.text("starter");
    entry = selector.text("entry");
    className = selector.text("class");
    method = selector.text("method");
    id = selector.text("id");
  }

  /** Reads the Rust side's {@code Selector}s. */
  public static List<Selector> read(List<Message> selectors) {
    List<Selector> all = new ArrayList<>();
    for (Message selector : selectors) {
      all.add(new Selector(all.size(), selector));
    }
    return all;
  }
}
