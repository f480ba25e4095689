package dev.firsthand.worker;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tests of one entry, for the frameworks that know a test by its class and name. */
final class Batch {
  final List<Selector> tests;
  final Rerun.Listener listener;
  private final Map<String, Selector> byName = new HashMap<>();
  private Selector whole;
  private Selector latest;

  Batch(List<Selector> tests, Rerun.Listener listener) {
    this.tests = tests;
    this.listener = listener;
    latest = tests.get(0);
    for (Selector test : tests) {
      byName.put(test.className + ' ' + test.method, test);
      whole = test.method.isEmpty() ? test : whole;
    }
  }

  /** The chosen test, or null. What a runner appends to a name to show its parameters is cut. */
  Selector find(String className, String name) {
    int end = 0;
    while (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') {
      end++;
    }
    return byName.getOrDefault(className + ' ' + name.substring(0, end).trim(), whole);
  }

  /** JUnit shows a test as {@code name(class)}. */
  Selector findShown(String shown) {
    int open = shown.lastIndexOf('(');
    return open < 0 || !shown.endsWith(")")
        ? find("", shown)
        : find(shown.substring(open + 1, shown.length() - 1), shown.substring(0, open));
  }

  void started(Selector test) {
    if (test != null) {
      latest = test;
      listener.started(test);
    }
  }

  /** A failure of something around the tests goes to the nearest of them. */
  void failedAround(Throwable failure) {
    listener.failed(latest, failure);
  }
}
