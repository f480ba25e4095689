package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** A module that a goal of ours has come to, and what the command line is told of it. */
final class Module {
  /** One execution of a goal of ours in a module. */
  static final class Goal {
    final MojoExecution execution;
    final Facts settings;
    boolean hasRun;

    Goal(MojoExecution execution, Facts settings) {
      this.execution = execution;
      this.settings = settings;
    }

    /** The same in every module that has this execution. */
    String key() {
      return name() + "@" + execution.getExecutionId();
    }

    String name() {
      return execution.getGoal();
    }

    boolean isAsked() {
      return execution.getSource() == MojoExecution.Source.CLI;
    }
  }

  final Maven maven;
  final MavenProject project;

  /** Those of its first goal, which say where its data and native files are. */
  final Facts settings;

  /** Those that are not skipped, by their key. */
  final Map<String, Goal> goals = Collections.synchronizedMap(new LinkedHashMap<>());

  /** The JVMs of the executions that have started, if only to skip. */
  final List<TestJvm> testJvms = new CopyOnWriteArrayList<>();

  /** Whether the record goal has come to it, if only to skip. */
  volatile boolean hasRecordGoal;

  /** Whether Surefire or Failsafe has started, or the build cache has restored their results. */
  volatile boolean hasSeenTests;

  /** Whether the build cache has. */
  volatile boolean isRestored;

  /** Whether Failsafe was told to leave out tests that no change affects. */
  volatile boolean skipsIntegrationTests;

  /** What kept us from asking the command line about tests that ran, or null. */
  volatile String fault;

  /** What the command line asks us to keep: of its tests, and of its report if it is alone. */
  volatile Object progress;

  volatile Object memory;

  Module(Maven maven, MavenProject project, Facts settings) {
    this.maven = maven;
    this.project = project;
    this.settings = settings;
  }

  /** What is known of any module of the build, with or without the plugin. */
  static Facts describe(MavenProject project, String role, Facts settings) {
    return new Facts()
        .with("name", project.getArtifactId())
        .with("label", project.getArtifactId())
        .with("role", role)
        .with("is_parent", project.getPackaging().equals("pom"))
        .with("directory", Reactor.folderOf(project))
        .with("build_directory", project.getBuild().getDirectory())
        .with("settings", settings)
        .with("classes", Collections.singleton(project.getBuild().getOutputDirectory()))
        .with("sources", project.getCompileSourceRoots())
        .with("test_sources", project.getTestCompileSourceRoots())
        .with("compilations", Configuration.compilationsOf(project));
  }

  /** With the settings of the goal of this key, if it has that goal. */
  Facts describe(String key) {
    Goal goal = goals.get(key);
    Facts own = new Facts();
    for (String name : new String[] {"outputDirectory", "testFixtures"}) {
      own.with(name, settings.get(name));
    }
    if (goal != null) {
      own.and(goal.settings);
    }
    return describe(project, isPom() ? "container" : "member", own)
        .with("is_recording", recorder() != null)
        .with("binds_integration_tests", TestExecution.bindsIntegrationTests(project))
        .with("progress", progress);
  }

  /** For one that the build leaves out. No goal comes to it, so its POM gives the settings. */
  Facts describeLeftOut() {
    return describe("").with("settings", settings).with("is_left_out", true);
  }

  /** Its executions of tests, with those that this build does not start. */
  List<Facts> describeTestJvms() {
    List<Facts> runs = testJvms.stream().map(TestJvm::describeRun).collect(Collectors.toList());
    try {
      for (TestExecution tests : PlannedTests.of(this)) {
        runs.add(new TestJvm(this, tests, Collections.emptyList()).describeRun());
      }
    } catch (FirsthandException e) {
      runs.add(new Facts().with("name", "surefire").with("fault", e.getMessage()));
    }
    return runs;
  }

  /** The first execution of {@code record}, or null. Any other only adds its rules. */
  Goal recorder() {
    return goals().stream().filter(goal -> goal.name().equals("record")).findFirst().orElse(null);
  }

  List<Goal> goals() {
    synchronized (goals) {
      return new ArrayList<>(goals.values());
    }
  }

  boolean isInWholeBuild() {
    boolean hasOthers =
        maven.session.getAllProjects().size() > 1
            || maven.all.leavesSomeOut && !settings.isOn("recordPartial");
    return hasOthers && !settings.isOff("wholeBuild");
  }

  boolean isPom() {
    return project.getPackaging().equals("pom");
  }

  Path directory() {
    return Reactor.folderOf(project);
  }
}
