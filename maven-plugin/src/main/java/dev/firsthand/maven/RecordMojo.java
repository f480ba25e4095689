package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.JacocoFiles;
import dev.firsthand.maven.ModuleState.Progress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Records the tests that Surefire and Failsafe run later in this build, then prints the report and
 * checks the rules.
 */
@Mojo(name = "record", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class RecordMojo extends GateMojo implements BuildEvents.Follower {
  private final ToolchainManager toolchains;

  /** Records and reports even when the command line selects tests, as {@code -Dgroups} does. */
  @Parameter(property = "firsthand.recordPartial", defaultValue = "false")
  private boolean recordPartial;

  private boolean started;

  /** The phase after which all tests have run. */
  private String lastPhase;

  /** The execution that runs with the agent right now, or null. */
  private TestExecution running;

  /** Called by Maven. */
  @Inject
  public RecordMojo(ToolchainManager toolchains) {
    this.toolchains = toolchains;
  }

  @Override
  public void execute() throws MojoFailureException {
    // JaCoCo's users write @{argLine}, which stops the JVM unless something defines it.
    project.getProperties().putIfAbsent("argLine", "");
    ModuleState state = state();
    if (state.progress() != Progress.ABSENT) {
      // The first execution records, and takes on the rules of any other.
      if (state.gates != null && !wholeBuild) {
        state.gates.add(this);
      }
      return;
    }
    state.advance(Progress.WAITING);
    if (isSkipped()) {
      return;
    }
    Spelling.check(this);
    if (wholeBuild) {
      WholeBuild.join(this, this::conclude);
    }
    if (!hasPomPackaging()) {
      state.awaitsIntegrationTests = TestExecution.bindsIntegrationTests(project);
      lastPhase = state.awaitsIntegrationTests ? "verify" : "test";
      state.gates = new ArrayList<>(Collections.singleton(this));
      BuildEvents.follow(session, this);
    }
  }

  /** The rules are checked after the last tests, and before anything is made of the code. */
  @Override
  public void before(ExecutionEvent event) throws LifecycleExecutionException {
    if (!isOurs(event) || wholeBuild) {
      return;
    }
    boolean gated = state().gates.stream().anyMatch(GateMojo::hasRules);
    boolean due =
        event.getType() == ExecutionEvent.Type.ProjectSucceeded
            ? state().sawTests
            : gated && isPastTheTests(event) && !makesBaseline();
    try {
      if (due) {
        conclude();
      }
    } catch (MojoFailureException e) {
      throw new LifecycleExecutionException(execution, project, e);
    }
  }

  private boolean isPastTheTests(ExecutionEvent event) {
    MojoExecution next = event.getMojoExecution();
    if (next.getLifecyclePhase() != null) {
      return Phases.isAfter(next.getLifecyclePhase(), lastPhase);
    }
    // A goal of the command line, as in `mvn test jib:build`.
    return state().sawTests
        && !state().awaitsIntegrationTests
        && !next.getArtifactId().matches("maven-(surefire|failsafe)-plugin|firsthand-maven-plugin");
  }

  /** Then the rules wait for it. */
  private boolean makesBaseline() {
    return session.getGoals().stream().anyMatch(goal -> goal.matches(".*firsthand.*:baseline.*"));
  }

  private void conclude() throws MojoFailureException {
    reportIfDue();
    if (wholeBuild && !anyModule(state -> state.sawTests)) {
      return;
    }
    for (GateMojo gate : wholeBuild ? Collections.<GateMojo>singleton(this) : state().gates) {
      if (gate.hasRules()) {
        gate.enforce(false);
      }
    }
  }

  @Override
  public void after(ExecutionEvent event) {
    if (!isOurs(event)) {
      return;
    }
    try {
      if (event.getType() == ExecutionEvent.Type.MojoStarted && TestExecution.isOne(event)) {
        beforeTests(new TestExecution(event));
      } else if (running != null && running.endsWith(event)) {
        afterTests();
      } else if (event.getType() == ExecutionEvent.Type.ProjectFailed && isReportDue()) {
        say("no report, as the build failed; `mvn " + goal("report") + "` shows what was recorded");
      }
    } catch (FirsthandException e) {
      giveUp(event, e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      // Our own fault, or a Maven that has changed: neither may fail a build without rules.
      getLog().debug(e);
      giveUp(event, e + "; run with -X for details");
    }
  }

  /** A forked lifecycle has a copy of the module. */
  private boolean isOurs(ExecutionEvent event) {
    return event.getProject().getId().equals(project.getId());
  }

  private void giveUp(ExecutionEvent event, String reason) {
    state().advance(Progress.INCOMPLETE);
    state().fault = reason;
    boolean recording = event.getType() == ExecutionEvent.Type.MojoStarted;
    warn((recording ? "not recording: " : "no report: ") + reason);
  }

  private void beforeTests(TestExecution tests) throws FirsthandException {
    ModuleState state = state();
    state.sawTests = true;
    state.awaitsIntegrationTests &= !tests.isIntegrationTest();
    String notEvaluated = hasRules() && whole == null ? "; rules not evaluated" : "";
    boolean partOfWhole = wholeBuild && whole == null;
    boolean ownClasses = Files.isDirectory(tests.classes());
    if (tests.isSkippedByUser()) {
      state.partial = "tests are skipped";
      say("nothing to record, as tests are skipped" + notEvaluated);
    } else if (tests.isSkipped()) {
      state.skippedByPom = true;
      say("nothing to record, as tests are skipped");
    } else if (!Files.isDirectory(tests.testClasses())
        || !ownClasses && !partOfWhole && upstream(tests, false).isEmpty()) {
      if (!started && tests.isSurefire()) {
        Owner.check(data(), baseDirectory());
        runs().forgetAll();
      }
      say("nothing to record, as the module has no " + (ownClasses ? "tests" : "classes"));
    } else {
      Owner.claim(data(), baseDirectory());
      if (tests.selection() != null && !recordPartial) {
        state.partial = "-D" + tests.selection() + " runs part of the suite";
        keepLastRecording(tests, notEvaluated);
      } else if (partOfWhole) {
        keepLastRecording(tests, notEvaluated);
      } else {
        clearFor(tests);
        if (state.progress() != Progress.INCOMPLETE) {
          record(tests);
        }
      }
    }
  }

  private void keepLastRecording(TestExecution tests, String more) throws FirsthandException {
    state().advance(Progress.INCOMPLETE);
    say(state().partial + "; the last full recording is kept" + more);
    runs().notePartial(state().partial);
    noteJacoco(tests);
  }

  /** In a whole build, the class folders of the other modules that these tests can load. */
  private List<String> upstream(TestExecution tests, boolean testJars) {
    return modules().stream()
        .map(module -> module.project)
        .filter(module -> whole != null && tests.uses(module, testJars))
        .map(MavenProject::getBuild)
        .map(build -> testJars ? build.getTestOutputDirectory() : build.getOutputDirectory())
        .filter(folder -> Files.isDirectory(Paths.get(folder)))
        .collect(Collectors.toList());
  }

  /** Removes what these tests make out of date, whether or not they can be recorded. */
  private void clearFor(TestExecution tests) throws FirsthandException {
    boolean first = !started;
    started = true;
    // Unit tests start the lifecycle over, and the runs of an earlier build may be out of date.
    boolean startsOver = first && (tests.isSurefire() || runs().isEmpty());
    if (startsOver) {
      runs().forgetAll();
    }
    runs().expect(tests.runName());
    // If this build fails, no script should take the last one's files for its own.
    FirsthandMojo reporter = whole == null ? this : whole.leader();
    reporter.data().resolve(REPORT_FILE).toFile().delete();
    reporter.data().resolve(CHECK_FILE).toFile().delete();
    noteJacoco(tests);
    if (first) {
      reporter.deleteExports();
    }
    if (startsOver) {
      jacocoFiles().noteStart(session.getStartTime().getTime());
    }
  }

  private void noteJacoco(TestExecution tests) throws FirsthandException {
    jacocoFiles().noteRun(tests.runName(), tests.jvmOptions(), tests.workingDirectory());
  }

  private void record(TestExecution tests) throws FirsthandException {
    if (!tests.forks()) {
      throw new FirsthandException(
          "with forkCount=0 (or forkMode=never) the tests run in Maven's own JVM; set forkCount to"
              + " 1 or more");
    }
    List<String> jvmOptions = tests.jvmOptions();
    // These options start further JVMs later, which must not write into the user's JaCoCo data.
    jvmOptions.removeIf(JacocoFiles::isAgent);

    Sources sources = new Sources(tests.project());
    Arguments arguments =
        new Arguments()
            .option("data", data())
            .option("run", tests.runName())
            .option("root", root())
            .option("classes", Files.isDirectory(tests.classes()) ? tests.classes() : null)
            .each("classes", upstream(tests, false))
            .option("test-classes", tests.testClasses())
            .each("test-classes", upstream(tests, true))
            .each("sources", sources.main())
            .each("test-sources", sources.test())
            .each("classpath", tests.classPath())
            .each("jvm-option", jvmOptions)
            .each("env", tests.environment())
            .option("working-dir", tests.workingDirectory())
            .option("release", sources.release())
            .option("encoding", sources.encoding());
    tests.addJvmOption(
        firsthand(tests.jvm(toolchains)).prepare(baseDirectory(), arguments, getLog()::warn));
    running = tests;
  }

  /**
   * Without matching tests no JVM starts. That is no fault, unlike tests that left no recording.
   */
  private void afterTests() throws FirsthandException {
    TestExecution tests = running;
    running = null;
    if (runs().hasRecorded(tests.runName()) || tests.hasWrittenResults()) {
      state().recorded = true;
      state().advance(Progress.REPORT_DUE);
    } else {
      runs().forget(tests.runName());
      if (tests.isSurefire()) {
        say("nothing to record, as Surefire ran no tests");
      }
    }
  }
}
