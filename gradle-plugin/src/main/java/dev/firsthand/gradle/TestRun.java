package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.gradle.api.logging.Logger;
import org.gradle.api.logging.Logging;
import org.gradle.api.tasks.testing.Test;

/**
 * The recording of one test task in this build. Nothing that the task itself calls here throws.
 *
 * <p>The tests record into the data folder, which is no output of theirs: it has to outlive a run
 * of some tests, and its description holds this machine's paths, which must not reach a shared
 * build cache. Their output is a copy of the run files alone. If Gradle reuses that output, the run
 * is described anew and the files are copied back.
 */
final class TestRun {
  /** The fingerprint of a task that records nothing. */
  static final String OFF = "off";

  private static final Logger LOGGER = Logging.getLogger(TestRun.class);

  private interface Step {
    void take() throws FirsthandException, IOException;
  }

  private final BuildState build;
  private final Module module;
  private final Module.TestTask task;
  private final RunFiles recorded;
  private final RunFiles output;

  private volatile String fingerprint = OFF;
  private volatile Firsthand firsthand;
  private volatile Arguments code;
  private volatile Launch launch;
  private volatile String option;
  private volatile boolean executed;
  private volatile long startMillis;

  /** Why the task runs only some of its tests, or null. */
  volatile String partial;

  /** Why it cannot be recorded, or null. */
  volatile String fault;

  private TestRun(BuildState build, Module module, Module.TestTask task) {
    this.build = build;
    this.module = module;
    this.task = task;
    recorded = new RunFiles(module.runs().folderOf(task.run));
    output = new RunFiles(task.output.toPath());
  }

  /**
   * Finds out whether the task can be recorded before Gradle looks into the build cache, so that a
   * machine that cannot record stores nothing that the others would take for a recording.
   */
  static TestRun plan(BuildState build, Module module, Module.TestTask task, Test test) {
    TestRun run = new TestRun(build, module, task);
    run.attempt(() -> run.plan(new TestJvm(test, module, task, build.layout())));
    return run;
  }

  private void plan(TestJvm jvm) throws FirsthandException, IOException {
    if (!jvm.hasTestClasses()) {
      return;
    }
    noteJacoco(jvm);
    partial = jvm.selection();
    if (partial == null && jvm.hasApplication()) {
      firsthand = build.firsthand(module.settings, jvm.executable());
      firsthand.tryAgent();
      code = jvm.code();
      launch = jvm.launch();
      fingerprint = jvm.classRoots() + ownAgent();
    }
  }

  String fingerprint() {
    return fingerprint;
  }

  /** Null if the task is not recorded. */
  Launch launch() {
    return launch;
  }

  List<String> jvmOptions() {
    return option == null ? Collections.emptyList() : Collections.singletonList(option);
  }

  /** The tests are about to run. */
  void start(Test test) {
    executed = true;
    startMillis = System.currentTimeMillis();
    if (!fingerprint.equals(OFF)) {
      attempt(() -> start(new TestJvm(test, module, task, build.layout())));
    }
  }

  private void start(TestJvm jvm) throws FirsthandException {
    noteJacoco(jvm);
    firsthand = build.firsthand(module.settings, jvm.executable());
    code = jvm.code();
    launch = jvm.launch();
    option = prepare();
    if (!jvm.hasOption(option)) {
      throw new FirsthandException(
          "the build replaces the jvmArgumentProviders of " + task.path + "; add to them instead");
    }
  }

  /** The tests have passed, or their failures are ignored. */
  void finish(Test test) {
    if (fingerprint.equals(OFF)) {
      return;
    }
    option = null;
    if (fault == null) {
      attempt(() -> keep(test));
    }
    String reason = fault;
    if (reason != null) {
      attempt(() -> output.noteFault(reason));
    }
  }

  /** Without tests no JVM need start. That is no fault, unlike tests that left no recording. */
  private void keep(Test test) throws FirsthandException {
    if (recorded.isEmpty() && TestJvm.hasWrittenResults(test, startMillis)) {
      throw new FirsthandException(
          "the tests of " + task.path + " left no recording; their standard error may say why");
    }
    recorded.copyTo(output);
    if (!output.holdsTheSameAs(recorded)) {
      throw new FirsthandException("cannot empty " + task.output + "; delete it");
    }
  }

  /** Once the task is done, makes the data folder agree. Returns whether it has a recording. */
  boolean collect() {
    if (!executed && fault == null && !fingerprint.equals(OFF)) {
      attempt(this::restore);
    }
    return fault == null && !fingerprint.equals(OFF) && !recorded.isEmpty();
  }

  private void restore() throws FirsthandException {
    if (output.fault() != null) {
      throw new FirsthandException(output.fault() + "; run " + task.path + " again");
    }
    if (!recorded.holdsTheSameAs(output)) {
      prepare();
      output.copyTo(recorded);
    }
  }

  private String prepare() throws FirsthandException {
    if (task.isDefault() || module.runs().isEmpty()) {
      synchronized (module) {
        module.jacocoFiles().noteStart(build.startMillis);
      }
    }
    module.runs().expect(task.run);
    Arguments arguments = new Arguments().and(code).and(launch.arguments);
    return firsthand.prepare(module.directory.toPath(), arguments, LOGGER::warn);
  }

  /** A project's test tasks share one ledger, and may run at once. */
  private void noteJacoco(TestJvm jvm) throws FirsthandException {
    synchronized (module) {
      module.jacocoFiles().noteRun(task.run, jvm.options(), jvm.workingDirectory().toPath());
    }
  }

  /** The agent in the plugin's jar is part of the task's fingerprint already. */
  private String ownAgent() throws IOException {
    StringBuilder digests = new StringBuilder();
    File natives = module.settings.natives;
    String library = "(lib)?firsthand_agent\\.(so|dylib|dll)";
    File[] agents = natives == null ? null : natives.listFiles((in, name) -> name.matches(library));
    if (agents != null) {
      Arrays.sort(agents);
      for (File agent : agents) {
        digests.append(' ').append(UUID.nameUUIDFromBytes(Files.readAllBytes(agent.toPath())));
      }
    }
    return digests.toString();
  }

  private void attempt(Step step) {
    try {
      step.take();
    } catch (FirsthandException e) {
      giveUp(e.getMessage());
    } catch (IOException | RuntimeException | LinkageError e) {
      // Our own fault, or a Gradle that has changed: neither may fail a test task.
      LOGGER.info("Firsthand cannot record " + task.path, e);
      giveUp(e + "; run with --info for details");
    }
  }

  private void giveUp(String reason) {
    option = null;
    fault = fault == null ? reason : fault;
  }
}
