package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tests of one entry, for the frameworks that know a test by its class and name. */
final class Batch {
  final List<Selector> tests;
  final Rerun.Listener listener;
  private final Map<String, Selector> byMethod = new HashMap<>();
  private final List<Selector> wholeClasses = new ArrayList<>();
  private Selector latest;

  Batch(List<Selector> tests, Rerun.Listener listener) {
    this.tests = tests;
    this.listener = listener;
    latest = tests.get(0);
    for (Selector test : tests) {
      if (test.method.isEmpty()) {
        wholeClasses.add(test);
      } else {
        byMethod.put(test.className + '#' + test.method, test);
      }
    }
  }

  /** The chosen test, or null. The name may end in what a runner appends to show parameters. */
  Selector find(String className, String name) {
    String method = methodOf(name);
    Selector test = byMethod.get(className + '#' + method);
    if (test == null) {
      test = findWholeClass(className, method);
    }
    if (test == null || test.ignored.isEmpty()) {
      return test;
    }
    return test.ignored.contains(Selector.keyOf(className, name)) ? null : test;
  }

  /** JUnit shows a test as {@code name(class)}. */
  Selector findShown(String shown) {
    return find(classIn(shown), nameIn(shown));
  }

  /** Says that a test starts, if it is a chosen one. */
  void started(String className, String name) {
    Selector test = find(className, name);
    if (test != null && test.method.isEmpty()) {
      test.noteStartOf(Selector.keyOf(className, methodOf(name)));
    }
    started(test);
  }

  void startedShown(String shown) {
    started(classIn(shown), nameIn(shown));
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

  private Selector findWholeClass(String className, String method) {
    for (Selector test : wholeClasses) {
      boolean isIncluded =
          test.members.isEmpty()
              ? test.className.equals(className) || test.className.equals(test.entry)
              : test.className.equals(className)
                  && test.members.contains(Selector.keyOf(className, method));
      if (isIncluded) {
        return test;
      }
    }
    return null;
  }

  private static String classIn(String shown) {
    return hasClass(shown) ? shown.substring(shown.lastIndexOf('(') + 1, shown.length() - 1) : "";
  }

  private static String nameIn(String shown) {
    return hasClass(shown) ? shown.substring(0, shown.lastIndexOf('(')) : shown;
  }

  private static boolean hasClass(String shown) {
    return shown.contains("(") && shown.endsWith(")");
  }

  private static String methodOf(String name) {
    int end = 0;
    while (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') {
      end++;
    }
    return name.substring(0, end).trim();
  }
}
