package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.Folders;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.gradle.api.tasks.testing.Test;

/** How a test task starts its JVMs, read while that task is the one that Gradle works on. */
final class TestJvm {
  private final Test test;
  private final Module module;
  private final Module.TestTask task;
  private final Layout layout;
  private final Module.Code application = new Module.Code();
  private final Module.Code tests = new Module.Code();

  TestJvm(Test test, Module module, Module.TestTask task, Layout layout) {
    this.test = test;
    this.module = module;
    this.task = task;
    this.layout = layout;
    if (!hasTestClasses()) {
      return;
    }
    tests.add(task.code);
    tests.classes.addAll(test.getTestClassesDirs().getFiles());
    application.add(module.application);
    Set<File> classPath = test.getClasspath().getFiles();
    for (Module other : reachedBy(classPath)) {
      if (other.leader.equals(module.leader)) {
        application.add(other.application);
      }
      other.testCode.stream().filter(set -> set.isOn(classPath)).forEach(tests::add);
    }
    tests.classes.removeAll(application.classes);
  }

  boolean hasTestClasses() {
    return test.getTestClassesDirs().getFiles().stream().anyMatch(File::exists);
  }

  boolean hasApplication() {
    return !application.existingClasses().isEmpty();
  }

  File executable() {
    return test.getJavaLauncher().get().getExecutablePath().getAsFile();
  }

  File workingDirectory() {
    return test.getWorkingDir();
  }

  /** Why the task is not recorded, since it runs only some of its tests; or null. */
  String selection() {
    if (test.getDryRun().getOrElse(false)) {
      return "--test-dry-run runs no test";
    }
    return module.settings.recordPartial ? null : Filters.selectionOf(test, task.patterns);
  }

  /** What the agent takes for application and for tests, in the same words in any checkout. */
  String classRoots() {
    return relative(application.classes) + " " + relative(tests.classes);
  }

  /** The options of {@code firsthand prepare} that say what is recorded. */
  Arguments code() {
    return new Arguments()
        .each("classes", application.existingClasses())
        .each("test-classes", tests.existingClasses())
        .each("sources", application.existingSources())
        .each("test-sources", tests.existingSources())
        .option("release", task.release)
        .option("encoding", task.encoding);
  }

  Launch launch() {
    return new Launch(test, module, task, layout, options());
  }

  /** With heap sizes, assertions, system properties and what other plugins add. */
  List<String> options() {
    try {
      return new ArrayList<>(test.getAllJvmArgs());
    } catch (RuntimeException e) {
      // A provider may need what a doFirst makes. If it is broken, Gradle will say so itself.
      return new ArrayList<>();
    }
  }

  boolean hasOption(String option) {
    return options().contains(option);
  }

  /** Whether any test has run since that moment, as far as the XML results tell. */
  static boolean hasWrittenResults(Test test, long sinceMillis) {
    File folder = test.getReports().getJunitXml().getOutputLocation().getAsFile().getOrNull();
    File[] results =
        folder == null
            ? null
            : folder.listFiles(
                file -> file.getName().startsWith("TEST-") && file.lastModified() >= sinceMillis);
    return results != null && results.length > 0;
  }

  /** This project, and those that made any entry of the class path. */
  private Set<Module> reachedBy(Set<File> classPath) {
    Map<File, Module> makers = new HashMap<>();
    layout.modules.values().forEach(it -> it.products.forEach(file -> makers.put(file, it)));
    Set<Module> reached = new LinkedHashSet<>();
    reached.add(module);
    for (File entry : classPath) {
      File place = entry;
      while (place != null && !makers.containsKey(place)) {
        place = place.getParentFile();
      }
      if (place != null) {
        reached.add(makers.get(place));
      }
    }
    return reached;
  }

  private List<String> relative(Set<File> files) {
    Path root = layout.root.toPath();
    return files.stream()
        .map(file -> Folders.relative(file.toPath(), root))
        .map(path -> path.toString().replace(File.separatorChar, '/'))
        .collect(Collectors.toList());
  }
}
