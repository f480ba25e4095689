package dev.firsthand.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.gradle.api.tasks.testing.Test;
import org.gradle.tooling.events.task.TaskFailureResult;
import org.gradle.tooling.events.task.TaskOperationResult;
import org.gradle.tooling.events.task.TaskSkippedResult;

/** The recording of one test task in this build. Nothing that the task itself calls here throws. */
final class TestRun {
  /** The fingerprint of a task that records nothing. */
  static final String OFF = "off";

  /** In its output, so that a later build does not take it for that of a task without tests. */
  static final String FAULT_FILE = "fault.txt";

  private interface Step {
    void take() throws FirsthandException, IOException;
  }

  private final BuildState build;
  private final Module module;
  private final Module.TestTask task;

  private volatile String fingerprint = OFF;
  private volatile Launch launch;
  private volatile Path agent;
  private volatile String option;
  private volatile long startMillis;

  private volatile Facts filter;
  private volatile Facts results = new Facts();

  /** How the user makes the task run only some of its tests, or null. */
  private volatile Facts limit;

  /** Whether its result depends on the last recording, which Gradle knows nothing of. */
  private volatile boolean buildsOnRecording;

  /** Why it cannot be recorded, or null. */
  private volatile String fault;

  /**
   * Finds out whether the task can be recorded before Gradle looks into the build cache, so that a
   * machine that cannot record stores nothing that the others would take for a recording.
   */
  TestRun(BuildState build, Module module, Module.TestTask task, Test test) {
    this.build = build;
    this.module = module;
    this.task = task;
    attempt(() -> plan(test));
  }

  /** For a task of this build or not. The run is null if Gradle never looked at it. */
  static Facts describe(Module.TestTask task, TestRun run, TaskOperationResult result) {
    Facts facts = run == null ? new Facts().and(task.facts) : run.describe();
    if (task.launch != null && (run == null || run.launch == null)) {
      facts.with("jvm", task.launch.facts);
    }
    return facts.with("outcome", outcome(task, run, result));
  }

  private static String outcome(Module.TestTask task, TestRun run, TaskOperationResult result) {
    boolean isRecording = run != null && !run.fingerprint.equals(OFF);
    if (!task.isScheduled) {
      return "unscheduled";
    } else if (result instanceof TaskSkippedResult) {
      return ((TaskSkippedResult) result).getSkipMessage().equals("NO-SOURCE")
          ? "no_source"
          : "skipped";
    } else if (result instanceof TaskFailureResult) {
      return run != null && run.startMillis != 0 ? "failed" : "unknown";
    } else if (result == null) {
      return "unknown";
    }
    return !isRecording ? "no_source" : run.startMillis != 0 ? "executed" : "reused";
  }

  private Facts describe() {
    Facts jvm = launch == null ? null : new Facts().and(launch.facts).with("agent", agent);
    return new Facts()
        .and(task.facts)
        .and(results)
        .with("filter", filter)
        .with("limit", limit)
        .with("fault", fault)
        .with("jvm", jvm);
  }

  private void plan(Test test) throws FirsthandException, IOException {
    if (test.getTestClassesDirs().getFiles().stream().noneMatch(File::exists)) {
      return;
    }
    launch = new Launch(test, module, task, build.layout());
    filter = Filters.describe(test, task.patterns);
    limit = Filters.limitOf(test, task.patterns);
    if (!test.getDryRun().getOrElse(false) && launch.hasApplication) {
      agent = build.natives(module, launch.java).triedAgent();
      // The agent in the plugin's jar is part of the task's fingerprint already.
      boolean isOwn = module.settings.get("natives") != null;
      buildsOnRecording =
          limit == null ? module.settings.isOn("affected") : !module.settings.isOn("recordPartial");
      fingerprint =
          launch.classRoots
              + (isOwn ? UUID.nameUUIDFromBytes(Files.readAllBytes(agent)) : "")
              + Settings.list(module.settings, "handlers")
              + (buildsOnRecording ? " part of the suite" : "");
    }
  }

  boolean buildsOnRecording() {
    return buildsOnRecording;
  }

  String fingerprint() {
    return fingerprint;
  }

  /** Null if the task has no tests. */
  Launch launch() {
    return launch;
  }

  List<String> jvmOptions() {
    return option == null ? Collections.emptyList() : Collections.singletonList(option);
  }

  /** The tests are about to run, and the script's own actions have changed what they like. */
  void start(Test test) {
    startMillis = System.currentTimeMillis();
    if (fingerprint.equals(OFF)) {
      return;
    }
    attempt(
        () -> {
          launch = new Launch(test, module, task, build.layout());
          agent = build.natives(module, launch.java).triedAgent();
          filter = Filters.describe(test, task.patterns);
          results =
              new Facts()
                  .with(
                      "results",
                      test.getReports().getJunitXml().getOutputLocation().getAsFile().getOrNull())
                  .with("started_unix_millis", startMillis)
                  .with("fails_fast", test.getFailFast());
          Reply reply = ask("start", describe());
          option = reply.jvmOption;
          if (!Launch.optionsOf(test).contains(option)) {
            throw new FirsthandException(
                "the build replaces the jvmArgumentProviders of "
                    + task.path
                    + "; add to them instead");
          }
          if (!reply.excludes.isEmpty()) {
            Filters.exclude(test, reply.excludes);
          }
        });
  }

  /** The tests have passed, or their failures are ignored. */
  void finish() {
    if (fingerprint.equals(OFF)) {
      return;
    }
    option = null;
    if (fault == null) {
      attempt(() -> ask("finish", describe()));
    }
    if (fault != null) {
      attempt(() -> Files.write(new File(task.output, FAULT_FILE).toPath(), fault.getBytes(UTF_8)));
    }
  }

  private Reply ask(String step, Facts run) throws FirsthandException {
    List<Facts> modules = Collections.singletonList(module.describe("member"));
    return build.ask(module, step, modules, new Facts().with("run", run), Collections.emptyMap());
  }

  private void attempt(Step step) {
    try {
      step.take();
    } catch (FirsthandException e) {
      giveUp(e.getMessage());
    } catch (IOException | RuntimeException | LinkageError e) {
      // Our own fault, or a Gradle that has changed: neither may fail a test task.
      BuildState.LOGGER.info("Firsthand cannot record " + task.path, e);
      giveUp(e + "; run with --info for details");
    }
  }

  private void giveUp(String reason) {
    option = null;
    fault = fault == null ? reason : fault;
  }
}
