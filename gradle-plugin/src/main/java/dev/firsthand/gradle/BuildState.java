package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Host;
import dev.firsthand.launcher.Jvm;
import dev.firsthand.launcher.Reply;
import groovy.json.JsonOutput;
import groovy.json.JsonSlurperClassic;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.logging.Logger;
import org.gradle.api.logging.Logging;
import org.gradle.api.provider.Property;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;
import org.gradle.tooling.events.FinishEvent;
import org.gradle.tooling.events.OperationCompletionListener;
import org.gradle.tooling.events.task.TaskFailureResult;
import org.gradle.tooling.events.task.TaskFinishEvent;
import org.gradle.tooling.events.task.TaskOperationResult;

/** What the tasks of one build share: its layout, the native files, and how the tests went. */
abstract class BuildState
    implements BuildService<BuildState.Parameters>,
        OperationCompletionListener,
        Host,
        AutoCloseable {
  static final Logger LOGGER = Logging.getLogger(BuildState.class);

  /** Public for Gradle, which implements it. */
  public interface Parameters extends BuildServiceParameters {
    Property<Layout> getLayout();
  }

  /** Events are delivered by a thread of their own, normally within a millisecond. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(60);

  /** After a failure, a task that has no event has most likely never run. */
  private static final long PATIENCE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(500);

  private final long startMillis = System.currentTimeMillis();

  /** By the task's path. */
  final Map<String, TestRun> runs = new ConcurrentHashMap<>();

  /** The reports that wait for a gate, by their leader's path. */
  final Map<String, String> heldReports = new ConcurrentHashMap<>();

  /** What the command line asks us to keep of each report, by its leader's path. */
  final Map<String, Object> memories = new ConcurrentHashMap<>();

  private final Set<String> said = ConcurrentHashMap.newKeySet();
  private final Map<List<File>, Firsthand> natives = new HashMap<>();
  private final Map<String, TaskOperationResult> results = new HashMap<>();
  private Layout layout;
  private boolean failed;

  @Inject
  public BuildState() {}

  synchronized Layout layout() {
    if (layout == null) {
      layout = getParameters().getLayout().get();
    }
    return layout;
  }

  /** Sends a request with the native files that {@code module} has chosen. */
  Reply ask(
      Module module, String step, List<Facts> modules, Facts more, Map<String, String> variables)
      throws FirsthandException {
    Facts request = new Facts().and(layout().facts).with("started_unix_millis", startMillis);
    request.with("step", step).with("modules", modules).and(more);
    return natives(module, null).ask(request, this, layout().start.toPath(), variables);
  }

  /** The native files for a {@code java} executable, or with null for the build's own JVM. */
  Firsthand natives(Module module, File java) throws FirsthandException {
    Object named = module.settings.get("natives");
    File own = named == null ? null : layout().root.toPath().resolve(named.toString()).toFile();
    Path ownHome = Paths.get(System.getProperty("java.home"));
    File other =
        java == null || ownHome.equals(java.toPath().getParent().getParent()) ? null : java;
    List<File> key = Arrays.asList(own, other);
    synchronized (natives) {
      if (!natives.containsKey(key)) {
        Jvm jvm = other == null ? Jvm.current() : Jvm.at(other.toPath());
        List<Path> places =
            layout().unpackInto.stream().map(File::toPath).collect(Collectors.toList());
        natives.put(
            key, own == null ? Firsthand.unpack(places, jvm) : Firsthand.in(own.toPath(), jvm));
      }
      return natives.get(key);
    }
  }

  @Override
  public synchronized void onFinish(FinishEvent event) {
    if (event instanceof TaskFinishEvent) {
      TaskFinishEvent task = (TaskFinishEvent) event;
      results.put(task.getDescriptor().getTaskPath(), task.getResult());
      failed |= task.getResult() instanceof TaskFailureResult;
      notifyAll();
    }
  }

  /** Another task may have failed before the gate could run. */
  @Override
  public void close() {
    heldReports.values().forEach(this::info);
  }

  @Override
  public String toJson(Map<String, Object> object) {
    return JsonOutput.toJson(object);
  }

  @Override
  public Map<?, ?> fromJson(String json) {
    return (Map<?, ?>) new JsonSlurperClassic().parseText(json);
  }

  /** As one message, so that no other task's output gets between the lines. */
  @Override
  public void info(String text) {
    LOGGER.lifecycle(text);
  }

  @Override
  public void warn(String text) {
    LOGGER.warn(text);
  }

  @Override
  public boolean isNews(String text) {
    return said.add(text);
  }

  /** Waits for the news of tasks that Gradle is done with. Returns whether any task has failed. */
  synchronized boolean awaitTestsOf(List<Module> modules) throws FirsthandException {
    List<String> tasks =
        modules.stream()
            .flatMap(module -> module.tests.values().stream())
            .filter(task -> task.isScheduled)
            .map(task -> task.path)
            .collect(Collectors.toList());
    long start = System.nanoTime();
    try {
      while (!results.keySet().containsAll(tasks)) {
        long left = start + (failed ? PATIENCE_AFTER_FAILURE : PATIENCE) - System.nanoTime();
        if (left <= 0) {
          break;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FirsthandException("stopped waiting for the tests", e);
    }
    return failed;
  }

  /** How a task ended, or null if the build never got to it. */
  synchronized TaskOperationResult resultOf(String task) {
    return results.get(task);
  }
}
