package dev.firsthand.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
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

  private final List<SourceSet> all = new ArrayList<>();
  private final List<String> named;
  private final boolean fixtures;

  Sources(Project project) {
    SourceSetContainer container = project.getExtensions().findByType(SourceSetContainer.class);
    if (container != null) {
      all.addAll(container);
    }
    FirsthandExtension block = FirsthandExtension.of(project);
    named = block.getSourceSets().getOrElse(Collections.emptyList());
    fixtures = block.getTestFixtures().getOrElse(false);
  }

  /** A name need only be right for one project, since subprojects inherit the list. */
  static void requireKnownNames(List<Sources> projects) {
    for (Sources project : projects) {
      for (String name : project.named) {
        if (projects.stream().allMatch(it -> it.where(set -> is(set, name)).isEmpty())) {
          throw new InvalidUserDataException(
              "sourceSets names `" + name + "`, but no project has such a source set");
        }
      }
    }
  }

  List<SourceSet> application() {
    return where(this::isApplication);
  }

  /** Tests and their fixtures. A test task's own classes are test code under any name. */
  List<SourceSet> tests() {
    return where(set -> isMain(set) ? fixtures : set.getName().matches("test.*|.*Test.*"));
  }

  /** Those that are compiled into any of these folders. */
  List<SourceSet> compiledInto(Set<File> folders) {
    return where(
        set ->
            !isApplication(set)
                && !Collections.disjoint(set.getOutput().getClassesDirs().getFiles(), folders));
  }

  /** Looks at no file's content, so that the configuration cache outlives an edit. */
  boolean hasTestFolders() {
    return tests().stream().anyMatch(set -> roots(set).stream().anyMatch(File::isDirectory));
  }

  static Module.Code codeOf(List<SourceSet> sets) {
    Module.Code code = new Module.Code();
    for (SourceSet set : sets) {
      code.classes.addAll(set.getOutput().getClassesDirs().getFiles());
      code.sources.addAll(roots(set));
      code.sources.addAll(set.getOutput().getGeneratedSourcesDirs().getFiles());
    }
    return code;
  }

  /** Those of every language. A folder of Java sources may hold resources too. */
  private static List<File> roots(SourceSet set) {
    List<File> roots = new ArrayList<>(set.getAllSource().getSrcDirs());
    List<File> resources = new ArrayList<>(set.getResources().getSrcDirs());
    resources.removeAll(set.getAllJava().getSrcDirs());
    roots.removeAll(resources);
    return roots;
  }

  private boolean isApplication(SourceSet set) {
    return !fixtures && isMain(set);
  }

  private boolean isMain(SourceSet set) {
    return named.isEmpty() ? set.getName().matches(APPLICATION) : named.contains(set.getName());
  }

  private static boolean is(SourceSet set, String name) {
    return set.getName().equals(name);
  }

  private List<SourceSet> where(Predicate<SourceSet> test) {
    return all.stream().filter(test).collect(Collectors.toList());
  }
}
