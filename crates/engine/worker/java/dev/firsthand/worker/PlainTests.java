package dev.firsthand.worker;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Calls the JUnit 4 and Jupiter tests of a {@link PlainClass} without their framework. The caller
 * has asked {@link FrameworkSetUp} whether anything outside the class could tell.
 */
final class PlainTests {
  static final String JUPITER_ENGINE = "[engine:junit-jupiter]";

  private final Map<Class<?>, PlainClass> jupiterClasses = new HashMap<>();
  private final Map<Class<?>, PlainClass> junit4Classes = new HashMap<>();

  /** Runs those that are plain, and returns the others. */
  List<Selector> runJUnit4(Class<?> entry, List<Selector> tests, Rerun.Listener listener) {
    PlainClass plain = junit4Classes.computeIfAbsent(entry, PlainClass::ofJUnit4);
    List<Selector> others = new ArrayList<>();
    for (Selector test : tests) {
      Method method = plain.tests().get(test.method);
      if (method != null && test.className.equals(test.entry)) {
        run(plain, method, test, listener);
      } else {
        others.add(test);
      }
    }
    return others;
  }

  /** The same. Whole classes are taken only where there is no launcher to run them. */
  List<Selector> runJupiter(
      Class<?> entry, List<Selector> tests, boolean takesWholeClass, Rerun.Listener listener) {
    PlainClass plain = jupiterClasses.computeIfAbsent(entry, PlainClass::ofJupiter);
    List<Selector> others = new ArrayList<>();
    for (Selector test : tests) {
      Method method = plain.tests().get(test.method);
      String plainId =
          JUPITER_ENGINE + "/[class:" + test.entry + "]/[method:" + test.method + "()]";
      boolean isWhole = takesWholeClass && test.id.isEmpty() && test.method.isEmpty();
      if (method != null && (test.id.isEmpty() || test.id.equals(plainId))) {
        run(plain, method, test, listener);
      } else if (isWhole && !plain.tests().isEmpty()) {
        plain.tests().values().forEach(member -> run(plain, member, test, listener));
      } else {
        others.add(test);
      }
    }
    return others;
  }

  private static void run(PlainClass plain, Method method, Selector test, Rerun.Listener listener) {
    if (listener.shouldStop()) {
      return;
    }
    listener.started(test);
    List<Throwable> thrown = plain.run(method);
    Throwable failure = plain.failureAmong(thrown);
    if (failure != null) {
      listener.failed(test, failure);
    }
    listener.finished(test, thrown.isEmpty() || failure != null);
  }
}
