package dev.firsthand.gradle;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.gradle.api.tasks.testing.Test;

/** The code of this build that a test task can load: its project's, and that of those it uses. */
final class TestedCode {
  final Code application = new Code();
  final Code tests = new Code();
  private final Layout layout;

  TestedCode(Test test, Module module, Module.TestTask task, Layout layout) {
    this.layout = layout;
    tests.add(task.code);
    tests.classes.addAll(test.getTestClassesDirs().getFiles());
    Set<File> classPath = test.getClasspath().getFiles();
    for (Module other : reachedBy(module, classPath)) {
      if (other.leader.equals(module.leader)) {
        application.add(other.application);
      }
      other.testCode.stream().filter(set -> set.isOn(classPath)).forEach(tests::add);
    }
    tests.classes.removeAll(application.classes);
  }

  /** What the agent takes for application and for tests, in the same words in any checkout. */
  String classRoots() {
    return relative(application.classes) + " " + relative(tests.classes);
  }

  /** The project itself, and those that made any entry of the class path. */
  private Set<Module> reachedBy(Module module, Set<File> classPath) {
    Map<File, Module> makers = new HashMap<>();
    for (Module maker : layout.modules.values()) {
      maker.products.forEach(file -> makers.put(file, maker));
    }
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
        .map(File::toPath)
        .map(path -> path.getRoot().equals(root.getRoot()) ? root.relativize(path) : path)
        .map(path -> path.toString().replace(File.separatorChar, '/'))
        .collect(Collectors.toList());
  }
}
