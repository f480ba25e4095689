package dev.firsthand.gradle;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.publish.ivy.tasks.PublishToIvyRepository;
import org.gradle.api.publish.maven.tasks.AbstractPublishToMaven;
import org.gradle.api.tasks.testing.Test;

/** Which tasks must wait for the gate. */
final class Publishing {
  private static final String OF_OTHER_PLUGINS = "publishPlugins|artifactoryPublish|jib";

  private final Projects projects;
  private Set<Task> neededByTests;

  Publishing(Projects projects) {
    this.projects = projects;
  }

  static boolean publishes(Task task) {
    return task instanceof AbstractPublishToMaven
        || task instanceof PublishToIvyRepository
        || task.getName().matches(OF_OTHER_PLUGINS);
  }

  /** As one that fills a local repository for them is. It would close a cycle if it waited. */
  boolean isNeededByTests(Task task) {
    if (neededByTests == null) {
      neededByTests = new HashSet<>();
      Deque<Task> pending = new ArrayDeque<>();
      for (Project project : projects.covered) {
        pending.addAll(project.getTasks().withType(Test.class));
      }
      while (!pending.isEmpty()) {
        Task next = pending.remove();
        if (neededByTests.add(next)) {
          pending.addAll(dependenciesOf(next));
        }
      }
    }
    return neededByTests.contains(task);
  }

  /** A test task that this build does not run may need what cannot be resolved. */
  private static Set<? extends Task> dependenciesOf(Task task) {
    try {
      return task.getTaskDependencies().getDependencies(task);
    } catch (RuntimeException e) {
      return new HashSet<>();
    }
  }
}
