package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestReport;

/** The projects that have the plugin, and who reports on whom. Ask only once they are evaluated. */
final class Projects {
  final Project root;
  final Filters filters = new Filters();
  final Set<Project> covered = new LinkedHashSet<>();

  private final Facts properties;

  Projects(Project root) {
    this.root = root;
    properties = Settings.ofProperties(root);
  }

  /** A value in the script wins over a property. */
  Facts settingsOf(Project project) {
    Facts ofBlock = Settings.of(FirsthandExtension.of(project).parameters());
    return new Facts().and(properties).and(ofBlock);
  }

  /** One setting alone, since others may not be ready to be read. */
  private Facts setting(Project project, String name) {
    Object parameter = FirsthandExtension.of(project).parameters().get(name);
    return new Facts()
        .with(name, properties.get(name))
        .and(Settings.of(Collections.singletonMap(name, parameter)));
  }

  Sources sourcesOf(Project project) {
    if (!covered.contains(project)) {
      return new Sources(project, Collections.emptyList(), false);
    }
    List<String> named = Settings.list(setting(project, "sourceSets"), "sourceSets");
    return new Sources(
        project, named, FirsthandExtension.of(project).getTestFixtures().getOrElse(false));
  }

  /** Unlike the other properties, this one also overrides a build script. */
  boolean skipsAll() {
    return Firsthand.skippedByEnvironment() || properties.isOn("skip");
  }

  boolean isSkipped(Project project) {
    return !covered.contains(project) || skipsAll() || setting(project, "skip").isOn("skip");
  }

  boolean isInWholeBuild(Project project) {
    return !setting(project, "wholeBuild").isOff("wholeBuild");
  }

  /** A whole build is led by the one project that applies the plugin, or else by the root. */
  Project leaderOf(Project project) {
    if (!isInWholeBuild(project)) {
      return project;
    }
    if (covered.contains(root)) {
      return root;
    }
    List<Project> tops =
        covered.stream()
            .filter(other -> !covered.contains(other.getParent()))
            .limit(2)
            .collect(Collectors.toList());
    return tops.size() == 1 ? tops.get(0) : root;
  }

  List<Project> ledBy(Project leader) {
    if (leaderOf(leader) != leader) {
      return Collections.emptyList();
    }
    return covered.stream()
        .filter(project -> !isSkipped(project) && leaderOf(project) == leader)
        .collect(Collectors.toList());
  }

  /** Whether the leader reports on this project, or else says that all are skipped. */
  boolean isSpokenOf(Project project) {
    return !isSkipped(project) || ledBy(leaderOf(project)).isEmpty();
  }

  /** Whether a leader has tests that count, and so a {@code check} that brings in the gate. */
  boolean hasOwnTests(Project leader) {
    return !isSkipped(leader) && sourcesOf(leader).hasTestFolders();
  }

  /** Whether the gate that judges this project has anything to check. */
  boolean isGated(Project project) {
    return !isSkipped(project) && (hasRules(project) || hasRules(leaderOf(project)));
  }

  private boolean hasRules(Project project) {
    return settingsOf(project).hasRules();
  }

  /** What is named as shards, in any notation of {@code Project.files}. */
  List<Object> shardsOf(Project leader) {
    List<Object> shards = new ArrayList<>(FirsthandExtension.of(leader).getShards().getFrom());
    shards.addAll(Settings.list(properties, "shards"));
    return shards;
  }

  /** The folders that a project's block names, or else the nearest above it. Null if none does. */
  Set<File> historyOf(Project project) {
    for (Project owner = project; owner != null; owner = owner.getParent()) {
      if (covered.contains(owner)
          && !FirsthandExtension.of(owner).getHistory().getFrom().isEmpty()) {
        return FirsthandExtension.of(owner).getHistory().getFiles();
      }
    }
    return null;
  }

  List<Object> jacocoFilesOf(Project leader) {
    List<Project> members = new ArrayList<>(ledBy(leader));
    List<Object> files = new ArrayList<>();
    if (!members.isEmpty()) {
      members.add(leader);
      members.forEach(project -> files.add(FirsthandExtension.of(project).getJacocoFiles()));
      files.addAll(Settings.list(properties, "jacocoFiles"));
    }
    return files;
  }

  List<Test> recordedTestsOf(Project project) {
    List<Test> tests = new ArrayList<>(project.getTasks().withType(Test.class));
    tests.removeIf(test -> !isRecorded(test));
    return tests;
  }

  boolean isRecorded(Test test) {
    return test.getExtensions().getByType(FirsthandTestExtension.class).getEnabled().get()
        && !Platforms.isOtherVariant(test, sourcesOf(test.getProject()));
  }

  /** The tests that rules and baselines are about: {@code test}, and those of {@code check}. */
  Set<Test> suiteOf(Project project) {
    Set<Test> suite = new LinkedHashSet<>();
    Deque<Task> pending = new ArrayDeque<>();
    for (String name : new String[] {"test", "check"}) {
      if (project.getTasks().getNames().contains(name)) {
        pending.add(project.getTasks().getByName(name));
      }
    }
    Set<Task> seen = new HashSet<>(pending);
    while (!pending.isEmpty()) {
      Task task = pending.remove();
      if (task instanceof Test) {
        suite.add((Test) task);
      } else if (task.getName().equals("check")
          || task instanceof TestReport
          || task.getActions().isEmpty()) {
        for (Task next : task.getTaskDependencies().getDependencies(task)) {
          if (next.getProject() == project && seen.add(next)) {
            pending.add(next);
          }
        }
      }
    }
    suite.removeIf(test -> !isRecorded(test));
    return suite;
  }
}
