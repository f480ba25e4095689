package dev.firsthand.gradle;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.gradle.api.Task;
import org.gradle.api.publish.ivy.tasks.PublishToIvyRepository;
import org.gradle.api.publish.maven.tasks.AbstractPublishToMaven;
import org.gradle.api.tasks.TaskDependency;

/** Which tasks must wait for the gate. */
final class Publishing {
  private static final String OF_OTHER_PLUGINS = "publishPlugins|artifactoryPublish|jib";

  private final Projects projects;
  private Set<Task> beforeTests;

  Publishing(Projects projects) {
    this.projects = projects;
  }

  static boolean publishes(Task task) {
    return task instanceof AbstractPublishToMaven
        || task instanceof PublishToIvyRepository
        || task.getName().matches(OF_OTHER_PLUGINS);
  }

  /**
   * Whether a recorded test comes after it, as after one that fills a local repository for the
   * tests. It would close a cycle if it waited.
   */
  boolean comesBeforeTests(Task task) {
    if (beforeTests == null) {
      beforeTests = new HashSet<>();
      Deque<Task> pending = new ArrayDeque<>();
      projects.covered.forEach(project -> pending.addAll(projects.recordedTestsOf(project)));
      while (!pending.isEmpty()) {
        Task next = pending.remove();
        if (beforeTests.add(next)) {
          pending.addAll(tasksOf(next.getTaskDependencies(), next));
          pending.addAll(tasksOf(next.getMustRunAfter(), next));
        }
      }
    }
    return beforeTests.contains(task)
        || !Collections.disjoint(beforeTests, tasksOf(task.getFinalizedBy(), task));
  }

  /** A test task that this build does not run may need what cannot be resolved. */
  private static Set<? extends Task> tasksOf(TaskDependency relation, Task task) {
    try {
      return relation.getDependencies(task);
    } catch (RuntimeException e) {
      return Collections.emptySet();
    }
  }
}
