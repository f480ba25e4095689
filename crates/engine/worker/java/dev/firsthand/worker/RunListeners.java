package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;

/** The JUnit 4 listeners that the build names in Surefire's {@code listener} property. */
final class RunListeners {
  private static final String LISTENER = "org.junit.runner.notification.RunListener";
  private static final String DESCRIPTION = "org.junit.runner.Description";
  private static final String NOTIFIER = "org.junit.runner.notification.RunNotifier";

  private final FrameworkSetUp setUp;
  private final ClassLoader loader;

  /** Null between runs. */
  private List<Object> listeners;

  RunListeners(FrameworkSetUp setUp, ClassLoader loader) {
    this.setUp = setUp;
    this.loader = loader;
  }

  /** Makes the listeners and tells them of the start, unless that has been done. */
  void startRun(Class<?> firstClass) throws ReflectiveOperationException {
    if (listeners != null) {
      return;
    }
    listeners = new ArrayList<>();
    for (String name : setUp.listeners()) {
      Class<?> type = Class.forName(name, false, loader);
      // TestNG's listeners are named in the same property.
      if (Reflect.extendsClass(type, LISTENER)) {
        listeners.add(type.getConstructor().newInstance());
      }
    }
    if (!listeners.isEmpty()) {
      tell("testRunStarted", Reflect.call(DESCRIPTION, null, "createSuiteDescription", firstClass));
    }
  }

  void finishRun() throws ReflectiveOperationException {
    try {
      if (!isEmpty()) {
        tell("testRunFinished", Reflect.create("org.junit.runner.Result"));
      }
    } finally {
      listeners = null;
    }
  }

  boolean isEmpty() {
    return listeners == null || listeners.isEmpty();
  }

  /** A {@code RunNotifier} that tells these listeners. */
  Object newNotifier() throws ReflectiveOperationException {
    Object notifier = Reflect.create(NOTIFIER);
    for (Object listener : listeners) {
      Reflect.call(NOTIFIER, notifier, "addListener", listener);
    }
    return notifier;
  }

  /** On the JUnit Platform, Surefire tells them of each class as if it were a test. */
  void tellOfClass(String event, String className, String displayName)
      throws ReflectiveOperationException {
    Object description =
        Class.forName(DESCRIPTION)
            .getMethod("createTestDescription", String.class, String.class, Annotation[].class)
            .invoke(null, className, displayName, new Annotation[0]);
    tell(event, description);
  }

  private void tell(String event, Object subject) throws ReflectiveOperationException {
    for (Object listener : listeners) {
      Reflect.call(LISTENER, listener, event, subject);
    }
  }
}
