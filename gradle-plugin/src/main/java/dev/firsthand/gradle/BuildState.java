package dev.firsthand.gradle;

import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javax.inject.Inject;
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
    implements BuildService<BuildState.Parameters>, OperationCompletionListener, AutoCloseable {
  /** Public for Gradle, which implements it. */
  public interface Parameters extends BuildServiceParameters {
    Property<Layout> getLayout();
  }

  /** Events are delivered by a thread of their own, normally within a millisecond. */
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(60);

  /** After a failure, a task that has no event has most likely never run. */
  private static final long PATIENCE_AFTER_FAILURE = TimeUnit.MILLISECONDS.toNanos(500);

  final long startMillis = System.currentTimeMillis();

  /** By the task's path. */
  final Map<String, TestRun> runs = new ConcurrentHashMap<>();

  /** The reports that wait for a gate, by their leader's path. */
  final Map<String, String> heldReports = new ConcurrentHashMap<>();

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

  /** Whether this is the first time that the build would say so. */
  boolean isNew(String message) {
    return said.add(message);
  }

  /** The native files for a {@code java} executable, or with null for the build's own JVM. */
  Firsthand firsthand(Settings settings, File java) throws FirsthandException {
    Path ownHome = Paths.get(System.getProperty("java.home"));
    File other =
        java == null || ownHome.equals(java.toPath().getParent().getParent()) ? null : java;
    List<File> key = Arrays.asList(settings.natives, other);
    synchronized (natives) {
      if (!natives.containsKey(key)) {
        Jvm jvm = other == null ? Jvm.current() : Jvm.at(other.toPath());
        List<Path> places =
            layout().unpackInto.stream().map(File::toPath).collect(Collectors.toList());
        natives.put(
            key,
            settings.natives == null
                ? Firsthand.unpack(places, jvm)
                : Firsthand.in(settings.natives.toPath(), jvm));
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
    heldReports.values().forEach(Logging.getLogger(BuildState.class)::lifecycle);
  }

  /** Waits for the news of tasks that Gradle is done with. Returns whether any task has failed. */
  synchronized boolean await(Collection<String> tasks) throws FirsthandException {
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
