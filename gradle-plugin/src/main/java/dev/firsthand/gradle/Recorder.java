package dev.firsthand.gradle;

import java.io.File;
import java.util.Collections;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/**
 * Our part of a {@code Test} task. The JVM option is no input, since it is full of absolute paths,
 * and it exists only while the task runs, so an IDE that imports the build never sees it.
 */
final class Recorder implements CommandLineArgumentProvider {
  private final Test test;
  private final String project;
  private final Provider<BuildState> state;
  private final Provider<Boolean> graphIsReady;
  private final Provider<Directory> output;

  private Recorder(Test test, Provider<BuildState> state, Provider<Boolean> graphIsReady) {
    this.test = test;
    this.project = test.getProject().getPath();
    this.state = state;
    this.graphIsReady = graphIsReady;
    this.output = outputOf(test);
  }

  /** The actions are classes, as Gradle can tell whether a class has changed, but not a lambda. */
  static void attach(Test test, Provider<BuildState> state, Provider<Boolean> graphIsReady) {
    Recorder recorder = new Recorder(test, state, graphIsReady);
    test.usesService(state);
    test.getJvmArgumentProviders().add(recorder);
    test.getOutputs().upToDateWhen(recorder.new WasRecorded());
    test.getOutputs().doNotCacheIf("it may run only some tests", recorder.new BuildsOnRecording());
    // Added before the build script's own, so it runs after them and sees what they set.
    test.doFirst("Start recording", recorder.new Start());
    test.doLast("Keep the recording", recorder.new Finish());
  }

  static Provider<Directory> outputOf(Test test) {
    return test.getProject().getLayout().getBuildDirectory().dir("tmp/firsthand/" + test.getName());
  }

  /** All that a recording depends on, besides the task's own inputs and this plugin's jar. */
  @Input
  public String getRecording() {
    TestRun run = run();
    return run == null ? TestRun.OFF : run.fingerprint();
  }

  @OutputDirectory
  public Provider<Directory> getRunFiles() {
    return output;
  }

  @Override
  public Iterable<String> asArguments() {
    Module.TestTask task = task();
    TestRun run = task == null ? null : state.get().runs.get(task.path);
    return run == null ? Collections.emptyList() : run.jvmOptions();
  }

  /** Null if this task is not to be recorded. */
  private Module.TestTask task() {
    Module module = graphIsReady.get() ? module() : null;
    Module.TestTask task = module == null ? null : module.tests.get(test.getName());
    return task != null && task.isScheduled && task.isEnabled ? task : null;
  }

  private Module module() {
    Layout layout = state.get().layout();
    return layout.fault == null ? layout.modules.get(project) : null;
  }

  private TestRun run() {
    Module.TestTask task = task();
    if (task == null) {
      return null;
    }
    BuildState build = state.get();
    // Not computeIfAbsent: planning asks the task for its options, and so comes back to the map.
    if (!build.runs.containsKey(task.path)) {
      build.runs.put(task.path, new TestRun(build, module(), task, test));
    }
    return build.runs.get(task.path);
  }

  private final class WasRecorded implements Spec<Task> {
    @Override
    public boolean isSatisfiedBy(Task task) {
      return !output.get().file(TestRun.FAULT_FILE).getAsFile().exists()
          && !new BuildsOnRecording().isSatisfiedBy(task);
    }
  }

  /**
   * Gradle would miss what is due for other reasons than its inputs, such as a file that was read.
   */
  private final class BuildsOnRecording implements Spec<Task> {
    @Override
    public boolean isSatisfiedBy(Task task) {
      TestRun run = run();
      return run != null && run.buildsOnRecording();
    }
  }

  private final class Start implements Action<Task> {
    @Override
    public void execute(Task task) {
      output.get().getAsFileTree().forEach(File::delete);
      TestRun run = run();
      if (run != null) {
        run.start(test);
      }
    }
  }

  private final class Finish implements Action<Task> {
    @Override
    public void execute(Task task) {
      TestRun run = run();
      if (run != null) {
        run.finish();
      }
    }
  }
}
