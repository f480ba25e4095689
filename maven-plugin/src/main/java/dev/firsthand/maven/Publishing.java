package dev.firsthand.maven;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.CumulativeScopeArtifactFilter;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Keeps a build of several modules from installing or deploying any until the rules are checked.
 *
 * <p>Maven takes each module through all phases before it tests the next. Only some plugins can be
 * told to wait, so each such goal is replaced by one that does nothing, and is run at the end.
 */
final class Publishing {
  private static final String PUBLISHES = "(?i).*:.*(install|deploy|publish|push).*|jib.*:build";

  /** A goal as it was about to run. */
  private static final class Held {
    final MavenProject project;
    final MojoExecution execution;
    final MojoDescriptor descriptor;
    final Xpp3Dom configuration;

    Held(MavenProject project, MojoExecution execution) {
      this.project = project;
      this.execution = execution;
      descriptor = execution.getMojoDescriptor();
      configuration = execution.getConfiguration();
    }
  }

  private final Maven maven;
  private final List<Held> held = new ArrayList<>();

  /** Such tests may need what is installed. */
  private final boolean hasTestsAfterInstalling;

  /** The modules that were done before a goal of ours came to any. */
  private final List<String> tooEarly = new ArrayList<>();

  Publishing(Maven maven) {
    this.maven = maven;
    List<MavenProject> projects = maven.session.getProjects();
    hasTestsAfterInstalling =
        projects.stream()
                .flatMap(project -> TestExecution.phasesOfTests(project).stream())
                .anyMatch(phase -> Phases.isAfter(phase, "verify"))
            || String.join(" ", Reactor.goals(maven.session))
                .matches(".*(install|deploy) .*(surefire|failsafe).*");
    for (MavenProject project : projects) {
      if (maven.session.getResult().getBuildSummary(project) != null) {
        tooEarly.add(project.getArtifactId());
      }
    }
  }

  /**
   * Whether a goal publishes, or comes after one of its module that waits.
   *
   * @param module null if it lacks the plugin
   */
  synchronized boolean mustWait(ExecutionEvent event, Module module) {
    MojoExecution next = event.getMojoExecution();
    if (next.getArtifactId().equals(maven.plugin.getArtifactId()) || TestExecution.isOne(event)) {
      return false;
    } else if (held.stream().anyMatch(goal -> goal.project == event.getProject())) {
      return true;
    } else if (next.getLifecyclePhase() != null) {
      return waitsIn(next.getLifecyclePhase(), event.getProject());
    }
    boolean isTested = module != null && (module.hasSeenTests || module.isPom());
    return isTested && (next.getArtifactId() + ":" + next.getGoal()).matches(PUBLISHES);
  }

  /** A build whose tests need the modules installed says so as it would for Maven's own plugin. */
  private boolean waitsIn(String phase, MavenProject project) {
    String ofPom = project.getProperties().getProperty("installAtEnd");
    String atEnd = maven.session.getUserProperties().getProperty("installAtEnd", ofPom);
    boolean installsNow = "false".equals(atEnd) || hasTestsAfterInstalling;
    return phase.equals("deploy") || phase.equals("install") && !installsNow;
  }

  synchronized void hold(ExecutionEvent event) {
    maven.note(
        "installing and deploying wait for the rules, which are checked after the last module");
    held.add(new Held(event.getProject(), event.getMojoExecution()));
    StepMojo.replace(event.getMojoExecution(), maven.plugin);
  }

  /** The goal in its place has ended. */
  synchronized void restoreGoal(ExecutionEvent event) {
    for (Held goal : held) {
      if (goal.execution == event.getMojoExecution()) {
        goal.execution.setMojoDescriptor(goal.descriptor);
        goal.execution.setConfiguration(goal.configuration);
      }
    }
  }

  /** The build cache skips them, even if the rules then kept them from ever running. */
  synchronized void holdWhatWasCached(Module module) throws LifecycleExecutionException {
    String last = Reactor.reaches(maven.session, "deploy") ? "deploy" : "install";
    if (!Reactor.reaches(maven.session, last)) {
      return;
    }
    List<Held> cached = new ArrayList<>();
    for (MojoExecution planned : plan(module, last)) {
      boolean isHeld =
          held.stream()
              .filter(goal -> goal.project == module.project)
              .anyMatch(goal -> goal.execution.toString().equals(planned.toString()));
      if (!isHeld && waitsIn(planned.getLifecyclePhase(), module.project)) {
        cached.add(new Held(module.project, planned));
      }
    }
    int place = 0;
    while (place < held.size() && held.get(place).project != module.project) {
      place++;
    }
    held.addAll(place, cached);
  }

  private List<MojoExecution> plan(Module module, String phase) throws LifecycleExecutionException {
    try {
      return maven
          .lifecycle
          .calculateExecutionPlan(maven.sessionOf(module.project), phase)
          .getMojoExecutions();
    } catch (Exception e) {
      throw new LifecycleExecutionException("Firsthand: cannot plan " + phase, e);
    }
  }

  /** Runs the goals, in the order in which they came. */
  synchronized void release() throws LifecycleExecutionException {
    List<Held> goals = new ArrayList<>(held);
    held.clear();
    MavenProject previous = null;
    for (Held goal : goals) {
      maven.log.info("");
      maven.log.info(
          "--- " + goal.descriptor.getId() + " @ " + goal.project.getArtifactId() + " ---");
      showDependencies(goal.project, goal.descriptor);
      try {
        if (goal.project != previous && maven.buildCache.isPresent()) {
          detachWhatTheCacheAdded(goal);
        }
        previous = goal.project;
        maven.plugins.executeMojo(maven.sessionOf(goal.project), goal.execution);
      } catch (Exception e) {
        throw new LifecycleExecutionException(goal.execution, goal.project, e);
      }
    }
  }

  /** Maven lets each goal see only the dependencies of the scope that it asks for. */
  static void showDependencies(MavenProject project, MojoDescriptor goal) {
    List<String> scopes =
        new ArrayList<>(
            Arrays.asList(
                goal.getDependencyResolutionRequired(), goal.getDependencyCollectionRequired()));
    scopes.removeIf(scope -> scope == null || scope.isEmpty());
    project.setArtifactFilter(scopes.isEmpty() ? null : new CumulativeScopeArtifactFilter(scopes));
  }

  synchronized void sayWhatWasLeft() {
    if (!held.isEmpty() && tooEarly.isEmpty()) {
      maven.note("what waited for the rules was not installed or deployed, as the build failed");
    } else if (!held.isEmpty()) {
      maven.warnOnce(
          "Firsthand: what waited for the rules was not installed or deployed, but "
              + String.join(", ", tooEarly)
              + " came before the first module with the plugin and did not wait; put its block in"
              + " the top POM with <extensions>true</extensions>");
    }
  }

  /** It attaches what it stores when a module is done, which is otherwise after these goals. */
  private static void detachWhatTheCacheAdded(Held goal) throws ReflectiveOperationException {
    List<Artifact> own = new ArrayList<>(goal.project.getAttachedArtifacts());
    own.removeIf(artifact -> String.valueOf(artifact.getClassifier()).startsWith("mvn-cache-ext"));
    Method setter = MavenProject.class.getDeclaredMethod("setAttachedArtifacts", List.class);
    setter.setAccessible(true);
    setter.invoke(goal.project, own);
  }
}
