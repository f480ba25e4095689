package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Modules;
import dev.firsthand.launcher.Runs;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.BuildSummary;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionResult;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/**
 * All modules of a build as one subject. Each module's goals leave their steps here. After the last
 * module, one execution of each goal takes its step for all of them.
 */
final class WholeBuild implements BuildEvents.Follower {
  /** What a goal does once for all modules. */
  interface Step {
    void take() throws MojoFailureException;
  }

  /** A new baseline must be there for the rules, and no report is printed twice. Others follow. */
  private static final List<String> ORDER = Arrays.asList("baseline", "report", "record", "check");

  private static final String SKIP = "firsthand.skip";

  /** As {@link ModuleState#decided}, for all modules. */
  final Set<String> decided = ConcurrentHashMap.newKeySet();

  private final MavenSession session;
  private final MavenProject top;

  /** By module, the first of its goals. */
  private final Map<String, FirsthandMojo> members = new ConcurrentHashMap<>();

  /** By goal and execution id, and then by module. */
  private final Map<String, Map<String, FirsthandMojo>> executions = new ConcurrentHashMap<>();

  private final Map<FirsthandMojo, Step> steps = new LinkedHashMap<>();

  WholeBuild(MavenSession session) {
    this.session = session;
    this.top = Reactor.top(session);
  }

  synchronized void join(FirsthandMojo mojo, Step step) {
    members.putIfAbsent(mojo.project.getId(), mojo);
    executions
        .computeIfAbsent(keyOf(mojo), key -> new ConcurrentHashMap<>())
        .put(mojo.project.getId(), mojo);
    steps.put(mojo, step);
  }

  MavenProject top() {
    return top;
  }

  /** Those with code or tests that have joined so far, in the reactor's order. */
  List<FirsthandMojo> modules() {
    List<FirsthandMojo> modules = inOrder(members);
    modules.removeIf(FirsthandMojo::isPom);
    return modules;
  }

  /** The same execution of the same goal in each module that has it, {@code mojo} included. */
  List<FirsthandMojo> peers(FirsthandMojo mojo) {
    return inOrder(executions.get(keyOf(mojo)));
  }

  /** What to tell the user of the modules with code or tests that we never saw, or null. */
  String strangers(FirsthandMojo mojo) {
    String missing = whoLacksThePlugin(mojo);
    if (missing == null) {
      return null;
    }
    return missing
        + "; put its block in the modules' parent, or in the top POM with"
        + " <extensions>true</extensions>. To leave a module out, give it the property"
        + " firsthand.skip"
        + (modules().size() == 1 ? "; to judge one alone, set wholeBuild to false" : "");
  }

  /** The first words of {@link #strangers}. */
  String whoLacksThePlugin(FirsthandMojo mojo) {
    BuildState build = BuildState.of(mojo);
    // A goal of the command line runs in every module, but comes too late for its tests.
    Set<String> visited = build.recording.isEmpty() ? build.visited : build.recording;
    List<String> names =
        session.getProjects().stream()
            .filter(module -> !visited.contains(module.getId()))
            .filter(module -> !Boolean.parseBoolean(module.getProperties().getProperty(SKIP)))
            .filter(module -> new Sources(module).holdCode())
            .map(MavenProject::getArtifactId)
            .collect(Collectors.toList());
    if (names.isEmpty()) {
      return null;
    }
    String more = names.size() > 1 ? " and " + (names.size() - 1) + " more" : "";
    return "the plugin is missing in " + names.get(0) + more;
  }

  /** Where the files of the whole build go. */
  Path folder() {
    FirsthandMojo own = members.get(top.getId());
    return own == null ? Paths.get(top.getBuild().getDirectory(), "firsthand") : own.data();
  }

  /** Makes {@link #folder} stand for the modules as they are now, with their runs or not. */
  void writeList(boolean withRuns) throws FirsthandException {
    Modules list = new Modules(folder(), Reactor.root(session));
    for (FirsthandMojo module : modules()) {
      if (module.hasCode()) {
        list.addCode(module.classes(), new Sources(module.project).mainAsRecorded(module.data()));
      }
      if (withRuns && !module.runs().isEmpty()) {
        list.addData(module.data());
      }
    }
    list.write();
  }

  /** A goal for the build as a whole, such as {@code sonar:sonar}, may need our files. */
  @Override
  public void before(ExecutionEvent event) throws LifecycleExecutionException {
    MojoExecution next = event.getMojoExecution();
    if (next != null
        && next.getSource() == MojoExecution.Source.CLI
        && next.getMojoDescriptor().isAggregator()
        && modules().stream().anyMatch(module -> module.state().sawTests)
        && !session.getResult().hasExceptions()) {
      takeSteps();
    }
  }

  @Override
  public void atEnd() {
    MavenExecutionResult result = session.getResult();
    if (result.hasExceptions()) {
      noteSkippedModules();
      return;
    }
    try {
      takeSteps();
    } catch (LifecycleExecutionException e) {
      BuildSummary summary = result.getBuildSummary(top);
      result.addBuildSummary(new BuildFailure(top, summary == null ? 0 : summary.getTime(), e));
      result.addException(e);
    }
  }

  private synchronized void takeSteps() throws LifecycleExecutionException {
    List<FirsthandMojo> leaders =
        steps.keySet().stream()
            .filter(mojo -> mojo == leaderOf(mojo))
            .sorted(Comparator.comparing(WholeBuild::rank))
            .collect(Collectors.toList());
    Map<FirsthandMojo, Step> due = new LinkedHashMap<>(steps);
    steps.clear();
    for (FirsthandMojo leader : leaders) {
      try {
        due.get(leader).take();
      } catch (MojoFailureException | RuntimeException e) {
        // Without a module, or Maven would advise to resume the build from it.
        throw new LifecycleExecutionException(leader.execution, null, e);
      }
    }
  }

  /** The top POM's execution, else a parent's, else the first module's. */
  private FirsthandMojo leaderOf(FirsthandMojo mojo) {
    Comparator<FirsthandMojo> topFirst =
        Comparator.comparing(peer -> !peer.project.getId().equals(top.getId()));
    return peers(mojo).stream().min(topFirst.thenComparing(peer -> !peer.isPom())).orElse(mojo);
  }

  /** They still hold an older recording, which no gate may mix with this one. */
  private void noteSkippedModules() {
    boolean skipped =
        session.getProjects().stream()
            .filter(module -> !module.getPackaging().equals("pom"))
            .anyMatch(this::missedItsTests);
    List<FirsthandMojo> modules = modules();
    if (skipped && modules.stream().anyMatch(module -> module.state().recorded)) {
      try {
        new Runs(folder()).notePartial("the build failed before it had tested all modules");
      } catch (FirsthandException e) {
        modules.get(0).warn(e.getMessage());
      }
    }
  }

  private boolean missedItsTests(MavenProject module) {
    BuildSummary summary = session.getResult().getBuildSummary(module);
    FirsthandMojo member = members.get(module.getId());
    return summary == null
        || summary instanceof BuildFailure && member != null && !member.state().recorded;
  }

  private List<FirsthandMojo> inOrder(Map<String, FirsthandMojo> byModule) {
    return session.getProjects().stream()
        .map(module -> byModule.get(module.getId()))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String keyOf(FirsthandMojo mojo) {
    return mojo.execution.getGoal() + "@" + mojo.execution.getExecutionId();
  }

  private static int rank(FirsthandMojo mojo) {
    int rank = ORDER.indexOf(mojo.execution.getGoal());
    return rank < 0 ? ORDER.size() : rank;
  }
}
