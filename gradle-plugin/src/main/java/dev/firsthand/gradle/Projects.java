package dev.firsthand.gradle;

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

/** The projects that have the plugin, and who reports on whom. Ask only once they are evaluated. */
final class Projects {
  final Project root;
  final CommandLine commandLine;
  final Filters filters = new Filters();
  final Set<Project> covered = new LinkedHashSet<>();

  Projects(Project root) {
    this.root = root;
    this.commandLine = new CommandLine(root);
  }

  boolean isSkipped(Project project) {
    return !covered.contains(project)
        || commandLine.skipsAll()
        || FirsthandExtension.of(project).getSkip().getOrElse(false);
  }

  boolean isInWholeBuild(Project project) {
    return FirsthandExtension.of(project).getWholeBuild().getOrElse(true);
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
            .filter(it -> !covered.contains(it.getParent()))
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
    return !isSkipped(leader) && new Sources(leader).hasTestFolders();
  }

  /** Whether the gate that judges this project has anything to check. */
  boolean isGated(Project project) {
    return !isSkipped(project) && (hasRules(project) || hasRules(leaderOf(project)));
  }

  private boolean hasRules(Project project) {
    FirsthandExtension block = FirsthandExtension.of(project);
    return new Settings(block).hasRules()
        || block.getBaseline().isPresent()
        || commandLine.file("baseline", project) != null;
  }

  /** What is named as shards, in any notation of {@code Project.files}. */
  List<Object> shardsOf(Project leader) {
    List<Object> shards = new ArrayList<>(FirsthandExtension.of(leader).getShards().getFrom());
    shards.addAll(commandLine.list("shards"));
    return shards;
  }

  static boolean isRecorded(Test test) {
    return test.getExtensions().getByType(FirsthandTestExtension.class).getEnabled().get();
  }

  /** The tests that rules and baselines are about: {@code test}, and those of {@code check}. */
  static Set<Test> suiteOf(Project project) {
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
      } else if (task.getName().equals("check") || task.getActions().isEmpty()) {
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
