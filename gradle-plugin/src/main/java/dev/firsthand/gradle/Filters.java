package dev.firsthand.gradle;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestFilter;

/**
 * Tells a selection of tests from a filter in the build script, which is the suite. IDEs add their
 * patterns to the script's, through the Tooling API: some as tasks are scheduled, and some later.
 */
final class Filters {
  private final Map<Test, Set<String>> ofScripts = new HashMap<>();
  private final Map<Test, Set<String>> ofIde = new HashMap<>();

  /** Call when the scripts are done with a task. */
  void remember(Test test) {
    ofScripts.put(test, patternsBut(test, Collections.emptySet()));
  }

  /** Call when the tasks are scheduled, before the scripts' hooks for that. */
  void compare() {
    ofScripts.forEach((test, patterns) -> ofIde.put(test, patternsBut(test, patterns)));
  }

  /** The patterns that the build itself gives a task. Call after those hooks. */
  Set<String> suiteOf(Test test) {
    return patternsBut(test, ofIde.getOrDefault(test, Collections.emptySet()));
  }

  /** Why a task that is about to run will run only some of its suite, or null. */
  static String selectionOf(Test test, Set<String> suite) {
    if (selectsSome(commandLinePatterns(test.getFilter()))) {
      return "--tests runs part of the suite";
    }
    return selectsSome(patternsBut(test, suite)) ? "the IDE runs part of the suite" : null;
  }

  private static Set<String> patternsBut(Test test, Set<String> known) {
    Set<String> patterns = new HashSet<>(test.getFilter().getIncludePatterns());
    patterns.removeAll(known);
    return patterns;
  }

  private static boolean selectsSome(Collection<?> patterns) {
    return !patterns.isEmpty() && !patterns.contains("*");
  }

  /** Where {@code --tests} puts its patterns. Gradle has no public way to ask. */
  private static Collection<?> commandLinePatterns(TestFilter filter) {
    try {
      return (Collection<?>)
          filter.getClass().getMethod("getCommandLineIncludePatterns").invoke(filter);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Gradle does not say which tests are selected", e);
    }
  }
}
