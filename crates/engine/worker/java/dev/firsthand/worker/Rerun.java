package dev.firsthand.worker;

import java.lang.reflect.InvocationTargetException;
import java.util.List;

/**
 * Runs chosen tests inside the set-up of their suites, with the project's own framework.
 *
 * <p>Each call of {@link #run} is to the framework what a test JVM of the build is: the launcher
 * session opens and the listeners hear of a start before the first test, and both end after the
 * last.
 */
public final class Rerun {
  /** Hears of the chosen tests only. One that stands for several invocations is told for each. */
  public interface Listener {
    void started(Selector test);

    /** May also come outside a test, if the set-up or tear-down around it fails. */
    void failed(Selector test, Throwable failure);

    /** A test that gave up on an assumption is not {@code complete}. */
    void finished(Selector test, boolean complete);

    /** Whether the remaining tests are of no interest. Some frameworks run them all the same. */
    boolean shouldStop();
  }

  private final ClassLoader loader;
  private final boolean shortcuts;
  private final FrameworkSetUp setUp = FrameworkSetUp.ofThisJvm();
  private final PlainTests plain = new PlainTests();
  private final RunListeners runListeners;
  private final Platform platform;
  private final JUnit3 junit3;

  /**
   * With {@code shortcuts}, a test is called without its framework where nothing can tell the
   * difference, which takes microseconds instead of milliseconds.
   */
  public Rerun(ClassLoader loader, boolean shortcuts) {
    this.loader = loader;
    this.shortcuts = shortcuts;
    runListeners = new RunListeners(setUp, loader);
    platform = new Platform(setUp, loader, runListeners);
    junit3 = new JUnit3(shortcuts, runListeners);
  }

  /** Neighbours in the list that have one entry share its set-up, and run in its own order. */
  public void run(List<Selector> tests, Listener listener) {
    int start = 0;
    while (start < tests.size() && !listener.shouldStop()) {
      int end = start + 1;
      while (end < tests.size() && runTogether(tests.get(start), tests.get(end))) {
        end++;
      }
      List<Selector> batch = tests.subList(start, end);
      batch.forEach(Selector::noteNewRun);
      attempt(() -> runBatch(batch, listener), batch.get(0), listener);
      start = end;
    }
    if (start > 0) {
      Selector last = tests.get(start - 1);
      attempt(runListeners::finishRun, last, listener);
      attempt(platform::closeSession, last, listener);
    }
  }

  private static boolean runTogether(Selector one, Selector other) {
    return one.entry.equals(other.entry)
        && one.framework.equals(other.framework)
        && one.engine().equals(other.engine());
  }

  private interface Step {
    void run() throws ReflectiveOperationException;
  }

  /** What the framework itself throws would fail the build, so it counts as a test's failure. */
  private void attempt(Step step, Selector blamed, Listener listener) {
    Thread.currentThread().setContextClassLoader(loader);
    try {
      step.run();
    } catch (Throwable thrown) {
      if (!listener.shouldStop()) {
        boolean isWrapped = thrown instanceof InvocationTargetException;
        listener.failed(blamed, isWrapped ? thrown.getCause() : thrown);
      }
    }
    Thread.interrupted();
  }

  private void runBatch(List<Selector> tests, Listener listener)
      throws ReflectiveOperationException {
    Selector first = tests.get(0);
    switch (first.framework) {
      case "Call":
        for (Selector test : tests) {
          listener.started(test);
          load(test.entry).getMethod(test.method).invoke(null);
          listener.finished(test, true);
        }
        break;
      case "TestNg":
        TestNg.run(new Batch(tests, listener), setUp, loader);
        break;
      case "JUnitPlatform":
        if (first.isVintage() && setUp.isPlatformUntouched()) {
          runJUnit3Or4(tests, listener);
        } else {
          runOnPlatform(tests, listener);
        }
        break;
      default:
        runJUnit3Or4(tests, listener);
    }
  }

  private void runOnPlatform(List<Selector> tests, Listener listener)
      throws ReflectiveOperationException {
    Selector first = tests.get(0);
    boolean isJupiter = first.id.isEmpty() || first.engine().equals(PlainTests.JUPITER_ENGINE);
    // A project that has never run a test may lack the launcher, and then has no listeners for it.
    boolean mayBypass = (shortcuts && setUp.isPlatformUntouched()) || !setUp.hasLauncher();
    List<Selector> others = tests;
    if (isJupiter && mayBypass) {
      others = plain.runJupiter(load(first.entry), tests, !setUp.hasLauncher(), listener);
    }
    if (!others.isEmpty() && !listener.shouldStop()) {
      platform.run(others, listener);
    }
  }

  private void runJUnit3Or4(List<Selector> tests, Listener listener)
      throws ReflectiveOperationException {
    Class<?> entry = load(tests.get(0).entry);
    runListeners.startRun(entry);
    if (JUnit3.takes(entry)) {
      junit3.run(entry, new Batch(tests, listener));
      return;
    }
    List<Selector> others = tests;
    if (shortcuts && setUp.isJUnit4Untouched()) {
      others = plain.runJUnit4(entry, tests, listener);
    }
    if (!others.isEmpty() && !listener.shouldStop()) {
      JUnit4.run(entry, new Batch(others, listener), runListeners);
    }
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, loader);
  }
}
