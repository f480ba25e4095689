package dev.firsthand.maven;

import dev.firsthand.launcher.Firsthand;
import dev.firsthand.maven.Module.Goal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.BuildSummary;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionResult;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;

/**
 * Says when each goal does its work. A module that is judged alone is done after its own tests. In
 * a whole build, each goal runs once for all modules, after the last.
 */
final class Build {
  /** A new baseline must be there for the rules, and no report is printed twice. Others follow. */
  private static final List<String> ORDER = Arrays.asList("baseline", "report", "record");

  private final Maven maven;
  private final Modules modules;
  private final Recording recording;
  private final Publishing publishing;
  private final Preflight preflight;

  /** The keys of the goals that wait for the last module. */
  private final Set<String> due = new LinkedHashSet<>();

  /** The module that a goal came to first. */
  private volatile Module first;

  private boolean hasConcluded;

  private Build(Maven maven) {
    this.maven = maven;
    modules = new Modules(maven);
    recording = new Recording(maven, modules);
    publishing = new Publishing(maven);
    preflight = new Preflight(maven);
  }

  /** Returns what a goal joins by. That in turn returns what the goal does when it runs. */
  static BiFunction<MavenSession, MojoExecution, Callable<?>> follow(
      FirsthandMojo first, MavenSession session, PluginDescriptor plugin) {
    Build build = new Build(new Maven(first, session, plugin));
    BuildEvents.tell(build, session);
    return build::join;
  }

  private Callable<?> join(MavenSession session, MojoExecution execution) {
    MavenProject project = session.getCurrentProject();
    Goal goal = new Goal(execution, new Configuration(session, execution).settings());
    Module module = modules.add(project, goal.settings);
    first = first == null ? module : first;
    if (goal.name().equals("record")) {
      // JaCoCo's users write @{argLine}, which stops the JVM unless something defines it.
      Reactor.defineIfAbsent(project, "argLine", "");
      module.hasRecordGoal = true;
    }
    if (goal.settings.isOn("skip") || Firsthand.skippedByEnvironment()) {
      return () -> note("skipped");
    }
    module.goals.put(goal.key(), goal);
    if (module.isInWholeBuild()) {
      synchronized (this) {
        due.add(goal.key());
      }
    }
    return () -> start(module, goal);
  }

  private Void start(Module module, Goal goal) throws MojoFailureException {
    preflight.requireNoMistake(module);
    if (module.isInWholeBuild()) {
      return null;
    } else if (module.isPom()) {
      return note("nothing to record in a module with pom packaging");
    } else if (!goal.name().equals("record")) {
      modules.run(module, goal);
    }
    return null;
  }

  private Void note(String message) {
    maven.note(message);
    return null;
  }

  /** A goal is about to start. Throwing fails the module. */
  void beforeGoal(ExecutionEvent event) throws LifecycleExecutionException {
    MojoExecution next = event.getMojoExecution();
    Module module = modules.find(event.getProject());
    boolean isAsked = next.getSource() == MojoExecution.Source.CLI;
    if (module != null && Phases.isAfter(next.getLifecyclePhase(), "test")) {
      recording.restoreIfCached(module);
    }
    if (isAsked && next.getMojoDescriptor().isAggregator()) {
      // A goal for the build as a whole, such as `sonar:sonar`, may need our files.
      boolean hasTested = modules.ofWholeBuild().stream().anyMatch(other -> other.hasSeenTests);
      if (hasTested && !maven.session.getResult().hasExceptions()) {
        concludeWholeBuild();
        maven
            .session
            .getProjects()
            .forEach(project -> Publishing.showDependencies(project, next.getMojoDescriptor()));
      }
    } else if (publishing.mustWait(event, module) && awaitsGate()) {
      publishing.hold(event);
    }
    if (module != null && !module.isInWholeBuild() && isPastTheTests(module, next)) {
      concludeAlone(module);
    }
  }

  /** Maven has logged its start, and applies its configuration next. */
  void goalStarted(ExecutionEvent event) {
    recording.start(event);
  }

  void goalEnded(ExecutionEvent event) {
    publishing.restoreGoal(event);
    recording.finish(event);
  }

  /** Throwing fails the module. */
  void beforeSuccess(ExecutionEvent event) throws LifecycleExecutionException {
    Module module = modules.find(event.getProject());
    if (module == null) {
      return;
    }
    recording.restoreIfCached(module);
    if (!module.isInWholeBuild()) {
      concludeAlone(module);
      maven.said.clear();
    }
    // The cache takes goals that have waited for goals that have run.
    if (!module.goals.isEmpty() && maven.buildCache.isPresent() && awaitsGate()) {
      publishing.holdWhatWasCached(module);
    }
  }

  void moduleFailed(ExecutionEvent event) {
    Module module = modules.find(event.getProject());
    if (module != null && !module.isInWholeBuild() && module.progress != null) {
      modules.abort(module);
    }
  }

  /** All modules are done, and Maven is about to print its summary. */
  void atEnd() {
    MavenExecutionResult result = maven.session.getResult();
    try {
      if (!result.hasExceptions()) {
        concludeWholeBuild();
      } else {
        modules.ofWholeBuild().stream()
            .filter(module -> module.progress != null && !due.isEmpty())
            .findFirst()
            .ifPresent(module -> modules.abort(modules.leaderOf(module.recorder().key())));
      }
    } catch (LifecycleExecutionException e) {
      MavenProject failed = e.getProject() == null ? Reactor.top(maven.session) : e.getProject();
      BuildSummary summary = result.getBuildSummary(failed);
      result.addBuildSummary(new BuildFailure(failed, summary == null ? 0 : summary.getTime(), e));
      result.addException(e);
    }
    publishing.sayWhatWasLeft();
    maven.buildCache.removeCopies();
  }

  private synchronized boolean awaitsGate() {
    return (!hasConcluded || !due.isEmpty()) && first != null && preflight.holdsPublishing(first);
  }

  /** The rules are checked after the last tests, and before anything is made of the code. */
  private boolean isPastTheTests(Module module, MojoExecution next) {
    boolean waits =
        module.goals().stream().noneMatch(goal -> goal.settings.hasRules())
            || maven.session.getGoals().stream()
                .anyMatch(goal -> goal.matches(".*firsthand.*:baseline.*"));
    boolean hasIntegrationTests = TestExecution.bindsIntegrationTests(module.project);
    if (waits) {
      return false;
    } else if (next.getLifecyclePhase() != null) {
      return Phases.isAfter(next.getLifecyclePhase(), hasIntegrationTests ? "verify" : "test");
    }
    // A goal of the command line, as in `mvn test jib:build`.
    return module.hasSeenTests
        && (!hasIntegrationTests || Reactor.reaches(maven.session, "integration-test"))
        && !next.getArtifactId().matches("maven-(surefire|failsafe)-plugin|firsthand-maven-plugin");
  }

  private void concludeAlone(Module module) throws LifecycleExecutionException {
    for (Goal goal : module.goals()) {
      boolean wasCached = module.isRestored && !goal.hasRun;
      boolean wasToTest =
          module.hasSeenTests || !module.isPom() && Reactor.reaches(maven.session, "test");
      if (wasToTest && (goal.name().equals("record") || wasCached)) {
        attempt(goal, module.project, () -> preflight.requireNoMistake(module));
        attempt(goal, module.project, () -> modules.run(module, goal));
      }
    }
  }

  private synchronized void concludeWholeBuild() throws LifecycleExecutionException {
    List<String> keys = new ArrayList<>(due);
    due.clear();
    hasConcluded = true;
    keys.sort(Comparator.comparing(Build::rank));
    for (String key : keys) {
      Module leader = modules.leaderOf(key);
      Goal goal = leader.goals.get(key);
      // Without a module, or Maven would advise to resume the build from it.
      attempt(goal, null, () -> preflight.requireNoMistake(leader));
      attempt(goal, null, () -> modules.run(leader, goal));
    }
    publishing.release();
  }

  private static int rank(String key) {
    int rank = ORDER.indexOf(key.replaceFirst("@.*", ""));
    // The gate comes last, and so has the verdicts of `mutate`.
    return rank >= 0 ? rank : ORDER.size() + (key.startsWith("check@") ? 1 : 0);
  }

  private interface Step {
    void take() throws MojoFailureException;
  }

  private static void attempt(Goal goal, MavenProject project, Step step)
      throws LifecycleExecutionException {
    try {
      step.take();
    } catch (MojoFailureException | RuntimeException e) {
      throw new LifecycleExecutionException(goal.execution, project, e);
    }
  }
}
