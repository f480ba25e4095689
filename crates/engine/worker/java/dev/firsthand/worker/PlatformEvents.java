package dev.firsthand.worker;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Passes on what a launcher says about the chosen tests. */
final class PlatformEvents {
  private final Batch batch;
  private final RunListeners runListeners;
  private final Map<String, Selector> byId = new HashMap<>();

  PlatformEvents(Batch batch, RunListeners runListeners) {
    this.batch = batch;
    this.runListeners = runListeners;
    for (Selector test : batch.tests) {
      byId.put(test.id, test);
    }
  }

  /** Takes a call of a {@code TestExecutionListener}. */
  Object onEvent(String event, Object[] arguments) throws ReflectiveOperationException {
    if (event.equals("executionStarted")) {
      started(arguments[0]);
    } else if (event.equals("executionFinished")) {
      finished(arguments[0], arguments[1]);
    }
    return null;
  }

  private void started(Object identifier) throws ReflectiveOperationException {
    String id = idOf(identifier);
    if (isTest(identifier) && batch.tests.get(0).isVintage()) {
      batch.startedShown(shownByVintage(id));
    } else if (isTest(identifier)) {
      Selector test = find(id);
      if (test != null && test.method.isEmpty()) {
        test.noteStartOf(Selector.keyOf(id));
      }
      batch.started(test);
    }
    tellOfClass("testStarted", identifier);
  }

  private void finished(Object identifier, Object result) throws ReflectiveOperationException {
    String id = idOf(identifier);
    String status = Reflect.get(result, "getStatus").toString();
    boolean isTest = isTest(identifier);
    Selector test = isTest ? find(id) : null;
    if (status.equals("FAILED")) {
      Optional<?> thrown = (Optional<?>) Reflect.get(result, "getThrowable");
      Throwable failure = thrown.map(Throwable.class::cast).orElseGet(AssertionError::new);
      Selector blamed = isTest ? test : firstIn(id);
      if (blamed != null) {
        batch.listener.failed(blamed, failure);
      }
    }
    if (test != null) {
      batch.listener.finished(test, !status.equals("ABORTED"));
    }
    tellOfClass("testFinished", identifier);
  }

  /** The chosen test that the id belongs to, or null. */
  private Selector find(String id) throws ReflectiveOperationException {
    if (batch.tests.get(0).isVintage()) {
      return batch.findShown(shownByVintage(id));
    }
    String prefix = id;
    while (!byId.containsKey(prefix) && !prefix.isEmpty()) {
      prefix = prefix.substring(0, Math.max(prefix.lastIndexOf('/'), 0));
    }
    Selector test = byId.get(prefix);
    if (test == null || test.ignored.isEmpty()) {
      return test;
    }
    return test.ignored.contains(Selector.keyOf(id)) ? null : test;
  }

  /** The chosen test that takes the blame when a container fails. */
  private Selector firstIn(String container) throws ReflectiveOperationException {
    Selector first = batch.tests.get(0);
    if (first.isVintage()) {
      return first;
    }
    for (Selector test : batch.tests) {
      if (test.id.startsWith(container)) {
        return test;
      }
    }
    return find(container);
  }

  /** JUnit 4's {@code name(class)}, which is the last segment of an id of the Vintage engine. */
  static String shownByVintage(String id) throws ReflectiveOperationException {
    Object parsed = Reflect.call("org.junit.platform.engine.UniqueId", null, "parse", id);
    List<?> segments = (List<?>) Reflect.get(parsed, "getSegments");
    String shown = (String) Reflect.get(segments.get(segments.size() - 1), "getValue");
    // Where names repeat, an index follows.
    return shown.replaceFirst("\\)\\[\\d+]$", ")");
  }

  private void tellOfClass(String event, Object identifier) throws ReflectiveOperationException {
    if (runListeners.isEmpty()) {
      return;
    }
    Object source = ((Optional<?>) Reflect.get(identifier, "getSource")).orElse(null);
    if (source != null && source.getClass().getSimpleName().equals("ClassSource")) {
      String className = (String) Reflect.get(source, "getClassName");
      String displayName = (String) Reflect.get(identifier, "getDisplayName");
      runListeners.tellOfClass(event, className, displayName);
    }
  }

  private static String idOf(Object identifier) {
    return (String) Reflect.get(identifier, "getUniqueId");
  }

  private static boolean isTest(Object identifier) {
    return (Boolean) Reflect.get(identifier, "isTest");
  }
}
