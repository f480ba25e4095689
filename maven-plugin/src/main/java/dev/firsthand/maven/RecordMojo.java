package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Modules;
import dev.firsthand.launcher.Runs;
import dev.firsthand.maven.ModuleState.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/**
 * Records the tests that Surefire and Failsafe run later in this build, then prints the report and
 * checks the rules.
 */
@Mojo(name = "record", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class RecordMojo extends GateMojo implements BuildEvents.Follower {
  private boolean started;

  /** The phase after which all tests have run. */
  private String lastPhase;

  /** The execution that runs with the agent right now, or null. */
  private TestExecution running;

  /** Called by Maven. */
  public RecordMojo() {}

  @Override
  void perform() throws MojoFailureException {
    // JaCoCo's users write @{argLine}, which stops the JVM unless something defines it.
    project.getProperties().putIfAbsent("argLine", "");
    BuildState.of(this).recording.add(project.getId());
    ModuleState state = state();
    boolean first = state.progress() == Progress.ABSENT;
    if (first) {
      state.advance(Progress.WAITING);
    }
    if (first ? isSkipped() : state.gates == null) {
      return;
    }
    Spelling.check(this);
    if (first) {
      state.gates = new ArrayList<>();
    }
    if (isInWholeBuild()) {
      onceForAll(this::concludeForAll);
    } else {
      onceForAll(() -> state.gates.add(this));
    }
    // The first execution records. Any other only adds its rules.
    if (first && !isPom()) {
      state.awaitsIntegrationTests = TestExecution.bindsIntegrationTests(project);
      lastPhase = state.awaitsIntegrationTests ? "verify" : "test";
      BuildEvents.follow(session, this);
    }
  }

  /** The rules are checked after the last tests, and before anything is made of the code. */
  @Override
  public void before(ExecutionEvent event) throws LifecycleExecutionException {
    if (whole != null || !isOurs(event)) {
      return;
    }
    boolean gated = state().gates.stream().anyMatch(GateMojo::hasRules);
    boolean due =
        event.getType() == ExecutionEvent.Type.ProjectSucceeded
            ? state().sawTests
            : gated && isPastTheTests(event) && !makesBaseline();
    try {
      for (GateMojo gate : due ? state().gates : Collections.<GateMojo>emptyList()) {
        gate.judge(false);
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

  /** A whole build keeps what its modules have to say until now, and says it once. */
  private void concludeForAll() throws MojoFailureException {
    String strangers = whole.strangers(this);
    if (strangers != null && !hasAnyRules()) {
      warn(strangers);
    }
    if (!anyModule(state -> state.sawTests) && (strangers == null || !modules().isEmpty())) {
      return;
    }
    for (FirsthandMojo module : modules()) {
      if (module.state().partialNews != null) {
        tellPartial(module.state().partialNews);
        return;
      }
    }
    if (anyModule(state -> state.recorded)) {
      quietly(this::forgetEarlierBuilds);
      if (strangers != null) {
        quietly(() -> new Runs(reportFolder()).notePartial(whole.whoLacksThePlugin(this)));
      }
    } else if (!modules().isEmpty() && !anyModule(state -> state.fault != null)) {
      say("nothing to record, as no tests ran");
    }
    for (FirsthandMojo module : modules()) {
      if (module.state().fault != null && !hasAnyRules()) {
        String name = module.project.getArtifactId();
        warn("no report, as " + name + " was not recorded; mend that, or set skip in its POM");
        break;
      }
    }
    judge(false);
  }

  /** A module whose tests the POM now skips must not count with their old hits. */
  private void forgetEarlierBuilds() throws FirsthandException {
    if (anyModule(state -> state.startedOver)) {
      new Runs(reportFolder()).forgetPartial();
      for (FirsthandMojo module : modules()) {
        if (module.state().skippedByPom && !module.state().recorded) {
          Owner.check(module.data(), module.baseDirectory());
          module.runs().forgetAll();
          module.runs().forgetPartial();
        }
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
    state.testJvms.put(tests.runName(), new TestJvm(this, tests));
    state.awaitsIntegrationTests &= !tests.isIntegrationTest();
    if (tests.isSkippedByUser()) {
      notePartial("tests are skipped", "nothing to record, as tests are skipped");
      return;
    }
    boolean someTests = tests.selection() != null && !recordPartial;
    if (someTests || leavesModulesOut()) {
      String why = someTests ? "-D" + tests.selection() + " runs part of the suite" : state.partial;
      // A module that runs no tests is whole by itself.
      if (whole != null || !tests.isSkipped() && hasBothKindsOfClasses(tests)) {
        state.advance(Progress.INCOMPLETE);
        notePartial(why, why + "; the last full recording is kept");
        if (!tests.isSkipped() && Files.isDirectory(tests.testClasses())) {
          Owner.claim(data(), baseDirectory());
          runs().notePartial(why);
          noteJacoco(tests);
        }
        return;
      }
    }
    if (whole != null) {
      Owner.claim(data(), baseDirectory());
      new Sources(tests.project()).noteMain(data());
    }
    if (tests.isSkipped()) {
      state.skippedByPom = true;
      forgetIfGone(tests);
      sayIfAlone("nothing to record, as tests are skipped");
    } else if (!hasBothKindsOfClasses(tests)) {
      if (!started && tests.isSurefire()) {
        Owner.check(data(), baseDirectory());
        runs().forgetAll();
        runs().forgetPartial();
      }
      String lacking = Files.isDirectory(tests.classes()) ? "tests" : "classes";
      sayIfAlone("nothing to record, as the module has no " + lacking);
    } else {
      Owner.claim(data(), baseDirectory());
      clearFor(tests);
      if (state.progress() != Progress.INCOMPLETE) {
        record(tests);
      }
    }
  }

  /** The hits of tests that no build runs any more must not count. */
  private void forgetIfGone(TestExecution tests) throws FirsthandException {
    if (Files.exists(runs().folderOf(tests.runName())) && tests.isSkippedForGood()) {
      Owner.check(data(), baseDirectory());
      runs().forget(tests.runName());
      Modules.forget(reportFolder());
      deleteOutputs();
    }
  }

  private boolean hasBothKindsOfClasses(TestExecution tests) {
    return Files.isDirectory(tests.testClasses()) && !new TestedCode(this, tests).classes.isEmpty();
  }

  private void notePartial(String reason, String news) {
    state().partial = reason;
    state().partialNews = news;
    if (whole == null) {
      tellPartial(news);
    }
  }

  private void tellPartial(String news) {
    if (hasAnyRules()) {
      decided().add(NOT_EVALUATED);
    }
    say(hasAnyRules() ? news + "; " + NOT_EVALUATED : news);
  }

  private void sayIfAlone(String message) {
    if (whole == null) {
      say(message);
    }
  }

  /** Removes what these tests make out of date, whether or not they can be recorded. */
  private void clearFor(TestExecution tests) throws FirsthandException {
    boolean first = !started;
    started = true;
    // Unit tests start the lifecycle over, and the runs of an earlier build may be out of date.
    boolean startsOver = first && (tests.isSurefire() || runs().isEmpty());
    if (startsOver) {
      state().startedOver |= tests.isSurefire();
      runs().forgetAll();
    }
    runs().expect(tests.runName());
    Modules.forget(reportFolder());
    noteJacoco(tests);
    deleteOutputs();
    if (startsOver) {
      jacocoFiles().noteStart(session.getStartTime().getTime());
    }
  }

  private void noteJacoco(TestExecution tests) throws FirsthandException {
    List<String> options = tests.argLine();
    options.replaceAll(TestExecution::inFirstFork);
    Path directory = Paths.get(TestExecution.inFirstFork(tests.workingDirectory().toString()));
    jacocoFiles().noteRun(tests.runName(), options, directory);
  }

  private void record(TestExecution tests) throws FirsthandException {
    if (!tests.forks()) {
      throw new FirsthandException(
          "with forkCount=0 (or forkMode=never) the tests run in Maven's own JVM; set forkCount to"
              + " 1 or more");
    }
    TestJvm jvm = state().testJvms.get(tests.runName());
    Sources sources = new Sources(tests.project());
    TestedCode code = new TestedCode(this, tests);
    Arguments arguments =
        new Arguments()
            .option("data", data())
            .option("run", tests.runName())
            .option("root", Reactor.root(session))
            .each("classes", code.classes)
            .each("test-classes", code.testClasses)
            .each("sources", sources.main())
            .each("test-sources", sources.test())
            .and(jvm.arguments())
            .option("release", sources.release())
            .option("encoding", sources.encoding());
    tests.addJvmOption(firsthand(jvm.jvm()).prepare(baseDirectory(), arguments, getLog()::warn));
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
        sayIfAlone("nothing to record, as Surefire ran no tests");
      }
    }
  }
}
