package dev.firsthand.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.Project;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;

/** Which of a project's source sets are the application, and which are tests. */
final class Sources {
  /** The main source set, and the names that are usual for a multi-release jar's further ones. */
  private static final String APPLICATION = "main|(?i)(main|java|jdk|mainJava)\\d+";

  final List<Code> all = new ArrayList<>();

  /** The names of further source sets that are application code unless the user names others. */
  final Set<String> mainSets = new HashSet<>();

  /** The names of the tasks that run its unit tests. */
  final Set<String> unitTests = new HashSet<>(Collections.singleton("test"));

  /** Why its code cannot be found, or null. */
  String unmeasurable;

  private final List<String> named;
  private final boolean isFixtures;

  Sources(Project project, List<String> named, boolean isFixtures) {
    this.named = named;
    this.isFixtures = isFixtures;
    SourceSetContainer container = project.getExtensions().findByType(SourceSetContainer.class);
    if (container != null) {
      container.forEach(set -> all.add(codeOf(set)));
    }
    Platforms.addTo(this, project);
  }

  /** A name need only be right for one project, since subprojects inherit the list. */
  static void requireKnownNames(List<Sources> projects) {
    Set<String> known = new HashSet<>();
    projects.forEach(project -> project.all.forEach(set -> known.add(set.name)));
    for (Sources project : projects) {
      for (String name : project.named) {
        if (!known.contains(name)) {
          throw new InvalidUserDataException(
              "sourceSets names `" + name + "`, but no project has such a source set");
        }
      }
    }
  }

  /** The source set of this name, which is added if it is new. */
  Code named(String name) {
    List<Code> found = where(set -> set.name.equals(name));
    Code set = found.isEmpty() ? new Code() : found.get(0);
    if (found.isEmpty()) {
      set.name = name;
      all.add(set);
    }
    return set;
  }

  Code application() {
    return Code.of(where(this::isApplication));
  }

  /** Tests and their fixtures. A test task's own classes are test code under any name. */
  List<Code> tests() {
    return where(set -> isMain(set) ? isFixtures : set.name.matches("test.*|.*Test.*"));
  }

  /** Those that are compiled into any of these folders. */
  Code compiledInto(Set<File> folders) {
    return Code.of(
        where(set -> !isApplication(set) && !Collections.disjoint(set.classes, folders)));
  }

  /** Looks at no file's content, so that the configuration cache outlives an edit. */
  boolean hasTestFolders() {
    return Code.of(tests()).sources.stream()
        .anyMatch(folder -> folder.isDirectory() && !folder.getPath().contains("generated"));
  }

  private static Code codeOf(SourceSet set) {
    Code code = new Code();
    code.name = set.getName();
    code.classes.addAll(set.getOutput().getClassesDirs().getFiles());
    // Those of every language. A folder of Java sources may hold resources too.
    code.sources.addAll(set.getAllSource().getSrcDirs());
    List<File> resources = new ArrayList<>(set.getResources().getSrcDirs());
    resources.removeAll(set.getAllJava().getSrcDirs());
    code.sources.removeAll(resources);
    code.sources.addAll(set.getOutput().getGeneratedSourcesDirs().getFiles());
    Collections.addAll(code.tasks, set.getCompileJavaTaskName(), set.getClassesTaskName());
    return code;
  }

  private boolean isApplication(Code set) {
    return !isFixtures && isMain(set);
  }

  private boolean isMain(Code set) {
    boolean isUsual = set.name.matches(APPLICATION) || mainSets.contains(set.name);
    return named.isEmpty() ? isUsual : named.contains(set.name);
  }

  private List<Code> where(Predicate<Code> test) {
    return all.stream().filter(test).collect(Collectors.toList());
  }
}
