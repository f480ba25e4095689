package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Records the tests that Surefire and Failsafe run later in this build, and prints the report when
 * the module is done.
 */
@Mojo(name = "record", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class RecordMojo extends FirsthandMojo {
  private final ToolchainManager toolchains;

  /** Records and reports even when the command line selects tests, as {@code -Dgroups} does. */
  @Parameter(property = "firsthand.recordPartial", defaultValue = "false")
  private boolean recordPartial;

  private boolean started;

  /** The execution that runs with the agent right now, or null. */
  private TestExecution running;

  /** Called by Maven. */
  @Inject
  public RecordMojo(ToolchainManager toolchains) {
    this.toolchains = toolchains;
  }

  @Override
  public void execute() {
    // JaCoCo's users write @{argLine}, which stops the JVM unless something defines it.
    project.getProperties().putIfAbsent("argLine", "");
    if (progress() != Progress.ABSENT) {
      return;
    }
    advance(Progress.WAITING);
    if (!leavesModuleAlone()) {
      BuildEvents.subscribe(session, project, this::onEvent);
    }
  }

  private void onEvent(ExecutionEvent event) {
    try {
      if (event.getType() == ExecutionEvent.Type.MojoStarted && TestExecution.isOne(event)) {
        beforeTests(new TestExecution(event));
      } else if (running != null && running.endsWith(event)) {
        afterTests();
      } else if (event.getType() == ExecutionEvent.Type.ProjectSucceeded) {
        if (progress() == Progress.REPORT_DUE) {
          report();
        }
      } else if (event.getType() == ExecutionEvent.Type.ProjectFailed
          && progress() == Progress.REPORT_DUE) {
        say("no report, as the build failed; `mvn " + goal("report") + "` shows what was recorded");
      }
    } catch (FirsthandException e) {
      giveUp(event, e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      // Our own fault, or a Maven that has changed: neither may fail the user's build.
      getLog().debug(e);
      giveUp(event, e + "; run with -X for details");
    }
  }

  private void giveUp(ExecutionEvent event, String reason) {
    advance(Progress.INCOMPLETE);
    boolean recording = event.getType() == ExecutionEvent.Type.MojoStarted;
    warn((recording ? "not recording: " : "no report: ") + reason);
  }

  private void beforeTests(TestExecution tests) throws FirsthandException {
    Path classes = tests.classes();
    if (tests.isSkipped()) {
      say("nothing to record, as tests are skipped");
    } else if (!Files.isDirectory(tests.testClasses()) || !Files.isDirectory(classes)) {
      say(
          "nothing to record, as the module has no "
              + (Files.exists(classes) ? "tests" : "classes"));
    } else {
      Owner.claim(data(), baseDirectory());
      if (tests.selection() != null && !recordPartial) {
        advance(Progress.INCOMPLETE);
        say("-D" + tests.selection() + " runs part of the suite; the last full recording is kept");
        noteJacoco(tests);
      } else {
        clearFor(tests);
        if (progress() != Progress.INCOMPLETE) {
          record(tests);
        }
      }
    }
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
    json().toFile().delete();
    noteJacoco(tests);
    if (first) {
      deleteExports();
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
            .option("classes", tests.classes())
            .option("test-classes", tests.testClasses())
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
      advance(Progress.REPORT_DUE);
    } else {
      runs().forget(tests.runName());
      if (tests.isSurefire()) {
        say("nothing to record, as Surefire ran no tests");
      }
    }
  }
}
