package dev.firsthand.gradle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.execution.TaskExecutionGraph;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.build.event.BuildEventsListenerRegistry;

/**
 * Registers the tasks and says how they are ordered. There is one for a build, on its root project.
 *
 * <p>Every project has all of our tasks, so that a name on the command line reaches each project's
 * tests, but only those of a leader do any work. Who leads is a setting, so every link is lazy.
 */
abstract class Wiring implements Plugin<Project> {
  static final String REPORT = "firsthandReport";
  static final String CHECK = "firsthandCheck";

  private Projects projects;
  private Publishing publishing;

  /** The tasks that publish although there are rules. */
  private final Set<Task> ungated = new LinkedHashSet<>();

  private Provider<BuildState> state;
  private Layout layout;
  private boolean graphIsReady;
  private boolean isSurveying;

  @Inject
  public Wiring() {}

  @Inject
  protected abstract BuildEventsListenerRegistry getEvents();

  static Wiring of(Project root) {
    Object block = root.getExtensions().findByName(FirsthandExtension.NAME);
    if (block != null && !(block instanceof FirsthandExtension)) {
      throw new GradleException(
          "Firsthand is loaded twice, so its projects cannot share a report; apply it in the root"
              + " project only, or declare it there with `apply false`");
    }
    root.getPluginManager().apply(Wiring.class);
    return root.getPlugins().getPlugin(Wiring.class);
  }

  @Override
  public void apply(Project root) {
    projects = new Projects(root);
    publishing = new Publishing(projects);
    state =
        root.getGradle()
            .getSharedServices()
            .registerIfAbsent(
                BuildState.class.getName(),
                BuildState.class,
                spec -> spec.getParameters().getLayout().set(root.provider(this::layout)));
    equip(root);
    TaskExecutionGraph graph = root.getGradle().getTaskGraph();
    graph.whenReady(this::follow);
    root.getGradle().projectsEvaluated(gradle -> afterTheScripts(graph));
  }

  /** What is registered now comes after the scripts' own actions, which may still change tests. */
  private void afterTheScripts(TaskExecutionGraph graph) {
    for (Project project : projects.covered) {
      project.getTasks().withType(Test.class).configureEach(projects.filters::remember);
    }
    graph.whenReady(this::survey);
  }

  /** Makes a project's code and tests count. */
  FirsthandExtension cover(Project project) {
    projects.covered.add(project);
    if (project != projects.root) {
      equip(project);
    }
    project.getTasks().withType(Test.class).configureEach(this::record);
    project
        .getPluginManager()
        .withPlugin(
            "lifecycle-base", base -> project.getTasks().named("check").configure(this::gate));
    project.getTasks().configureEach(this::gateIfItPublishes);
    return FirsthandExtension.of(project);
  }

  private void equip(Project project) {
    project.getExtensions().create(FirsthandExtension.NAME, FirsthandExtension.class);
    TaskTypes.byGoal().forEach((goal, type) -> register(project, goal, type));
  }

  /** Adds a task that runs after whatever the build does to compile and test the projects. */
  private void register(Project project, String goal, Class<? extends FirsthandTask> type) {
    project
        .getTasks()
        .register(
            "firsthand" + Platforms.capitalized(goal),
            type,
            task -> {
              task.setGroup("verification");
              task.usesService(state);
              task.connect(state, project.getPath(), goal);
              task.getJacocoFiles().from(lazily(() -> projects.jacocoFilesOf(project)));
              task.getShards().from(lazily(() -> projects.shardsOf(project)));
              task.dependsOn(task.getJacocoFiles(), task.getShards());
              task.mustRunAfter(lazily(() -> workOf(project)));
              if (!goal.equals("report")) {
                task.mustRunAfter(REPORT);
              }
              if (!goal.matches("report|why")) {
                task.dependsOn(suiteOf(project));
              }
              if (goal.equals("check")) {
                task.mustRunAfter("firsthandBaseline", "firsthandMutate");
              }
            });
  }

  private void record(Test test) {
    Project project = test.getProject();
    test.getExtensions()
        .create(FirsthandExtension.NAME, FirsthandTestExtension.class)
        .getEnabled()
        .convention(true);
    Recorder.attach(test, state, project.provider(() -> graphIsReady && !isSurveying));
    test.finalizedBy(
        when(() -> projects.isRecorded(test) && projects.isSpokenOf(project), project, REPORT));
  }

  /**
   * Another project's {@code check} does not wait for the gate: tests that come after it, as those
   * of a packaged application do, would close a cycle. Nor does it start the leader's own tests.
   */
  private void gate(Task check) {
    Project project = check.getProject();
    Callable<Boolean> leads = () -> projects.leaderOf(project) == project;
    check.dependsOn(when(() -> projects.isGated(project) && leads.call(), project, CHECK));
    Callable<Boolean> follows =
        () -> !leads.call() && !projects.hasOwnTests(projects.leaderOf(project));
    check.finalizedBy(when(() -> projects.isGated(project) && follows.call(), project, CHECK));
  }

  /** Each project's gate runs its own tests, and the leader's judges them all. */
  private void gateIfItPublishes(Task task) {
    if (!Publishing.publishes(task)) {
      return;
    }
    Project own = task.getProject();
    task.dependsOn(
        lazily(
            () -> {
              List<Project> members = new ArrayList<>(projects.ledBy(projects.leaderOf(own)));
              if (members.stream().noneMatch(projects::isGated)) {
                return Collections.emptyList();
              } else if (publishing.comesBeforeTests(task)) {
                ungated.add(task);
                return Collections.emptyList();
              }
              members.add(projects.leaderOf(own));
              return members.stream()
                  .map(member -> member.getTasks().named(CHECK))
                  .collect(Collectors.toList());
            }));
  }

  /** The leader's task of this name, if the condition holds. */
  private Callable<?> when(Callable<Boolean> condition, Project project, String task) {
    return () ->
        condition.call()
            ? projects.leaderOf(project).getTasks().named(task)
            : Collections.emptyList();
  }

  /** The tasks that compile a project and run its suite, unless other machines have run it. */
  private Callable<?> suiteOf(Project project) {
    return () -> {
      List<Object> tasks = new ArrayList<>();
      if (!projects.isSkipped(project)) {
        tasks.addAll(compilationOf(project));
        if (projects.shardsOf(projects.leaderOf(project)).isEmpty()) {
          tasks.addAll(projects.suiteOf(project));
        }
      }
      return tasks;
    };
  }

  private List<Object> workOf(Project leader) {
    List<Object> tasks = new ArrayList<>();
    for (Project project : projects.ledBy(leader)) {
      tasks.addAll(compilationOf(project));
      tasks.addAll(projects.recordedTestsOf(project));
    }
    return tasks;
  }

  private List<Object> compilationOf(Project project) {
    List<String> names = projects.sourcesOf(project).application().tasks;
    return names.stream().map(project.getTasks()::named).collect(Collectors.toList());
  }

  /** A build that runs neither tests nor a task of ours is left entirely alone. */
  private void follow(TaskExecutionGraph graph) {
    graphIsReady = true;
    ungated.stream()
        .filter(graph::hasTask)
        .forEach(
            task ->
                task.getLogger()
                    .lifecycle(
                        "Firsthand: {} does not wait for the rules, as tests come after it",
                        task.getPath()));
    projects.filters.compare();
    if (isWanted(graph)) {
      getEvents().onTaskCompletion(state);
    }
  }

  /** Takes the survey before tasks run, and projects are locked by other threads. */
  private void survey(TaskExecutionGraph graph) {
    if (isWanted(graph)) {
      layout();
    }
  }

  private static boolean isWanted(TaskExecutionGraph graph) {
    return graph.getAllTasks().stream()
        .anyMatch(task -> task instanceof Test || task instanceof FirsthandTask);
  }

  private synchronized Layout layout() {
    if (layout == null) {
      // It may ask a test task for its options, and ours would ask for this layout.
      isSurveying = true;
      layout = Survey.of(projects);
      isSurveying = false;
    }
    return layout;
  }

  /** Gives a lambda the type that Gradle calls when it needs the value. */
  private static Callable<?> lazily(Callable<?> value) {
    return value;
  }
}
