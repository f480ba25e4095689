package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.gradle.api.file.FileTreeElement;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestFilter;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;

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

  /** How a task that is about to run will run only some of its suite, or null. */
  static Facts limitOf(Test test, Set<String> suite) {
    Collection<?> given = commandLinePatterns(test.getFilter());
    Collection<?> ofIde = patternsBut(test, suite);
    if (test.getDryRun().getOrElse(false)) {
      return new Facts().with("why", "--test-dry-run runs no test").with("is_dry_run", true);
    } else if (selectsSome(given)) {
      return new Facts().with("why", "--tests runs part of the suite").with("patterns", given);
    } else if (selectsSome(ofIde)) {
      return new Facts().with("why", "the IDE runs part of the suite").with("patterns", ofIde);
    }
    return null;
  }

  /** What the build script makes a task take. */
  static Facts describe(Test test, Set<String> suite) {
    List<Set<String>> parts = new ArrayList<>();
    Collections.addAll(parts, test.getIncludes(), test.getExcludes());
    Collections.addAll(parts, suite, test.getFilter().getExcludePatterns());
    if (test.getOptions() instanceof JUnitPlatformOptions) {
      JUnitPlatformOptions options = (JUnitPlatformOptions) test.getOptions();
      Collections.addAll(parts, options.getIncludeTags(), options.getExcludeTags());
      Collections.addAll(parts, options.getIncludeEngines(), options.getExcludeEngines());
    } else if (test.getOptions() instanceof JUnitOptions) {
      JUnitOptions options = (JUnitOptions) test.getOptions();
      Collections.addAll(parts, options.getIncludeCategories(), options.getExcludeCategories());
    } else if (test.getOptions() instanceof TestNGOptions) {
      TestNGOptions options = (TestNGOptions) test.getOptions();
      Collections.addAll(parts, options.getIncludeGroups(), options.getExcludeGroups());
      parts.add(options.getSuiteXmlFiles().stream().map(File::getName).collect(Collectors.toSet()));
    }
    StringBuilder description = new StringBuilder().append(test.isScanForTestClasses());
    parts.forEach(part -> description.append(new TreeSet<>(part)));

    List<String> candidates = new ArrayList<>();
    test.getCandidateClassFiles()
        .visit(file -> candidates.add(file.getRelativePath().getPathString()));
    candidates.removeIf(file -> !file.endsWith(".class"));
    return new Facts().with("description", description).with("candidates", candidates);
  }

  /** Makes a task that has started leave out these class files, and pass if no test is left. */
  static void exclude(Test test, Collection<?> classFiles) {
    Set<Object> excluded = new HashSet<>(classFiles);
    Spec<FileTreeElement> isExcluded =
        file -> excluded.contains(file.getRelativePath().getPathString());
    test.exclude(isExcluded);
    // It matches nothing. Only a filter by name tells Gradle that having no tests may be intended.
    test.getFilter().excludeTestsMatching("firsthand.UnaffectedTests");
    test.getFilter().setFailOnNoMatchingTests(false);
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
