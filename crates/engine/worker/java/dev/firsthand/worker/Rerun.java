package dev.firsthand.worker;

import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** Runs chosen tests inside the set-up of their suites, with the project's own framework. */
public final class Rerun {
  /** Hears of the chosen tests only. One that stands for several invocations is told for each. */
  public interface Listener {
    void started(Selector test);

    /** May also come outside a test, if the set-up or tear-down around it fails. */
    void failed(Selector test, Throwable failure);

    /** A test that gave up on an assumption is not {@code complete}. */
    void finished(Selector test, boolean complete);

    /** Whether the remaining tests are of no interest. Some frameworks run them all the same. */
    boolean hasHeardEnough();
  }

  private final ClassLoader loader;
  private final JUnit3 junit3;
  private final Platform platform = new Platform();
  private final boolean hasLauncher = Platform.hasLauncher();
  private final PlainTests plain;
  private final boolean shortcuts;

  /**
   * With {@code shortcuts}, a test that uses nothing of its framework but set-up and tear-down
   * methods is called without it, which takes microseconds instead of milliseconds.
   */
  public Rerun(ClassLoader loader, boolean shortcuts) {
    this.loader = loader;
    junit3 = new JUnit3(shortcuts);
    plain = new PlainTests(loader);
    this.shortcuts = shortcuts;
  }

  /** Neighbours in the list that have one entry share its set-up, and run in its own order. */
  public void run(List<Selector> tests, Listener listener) {
    for (int start = 0, end = 0; start < tests.size() && !listener.hasHeardEnough(); start = end) {
      Selector first = tests.get(start);
      while (end < tests.size()
          && tests.get(end).entry.equals(first.entry)
          && tests.get(end).framework.equals(first.framework)) {
        end++;
      }
      Thread.currentThread().setContextClassLoader(loader);
      try {
        runTogether(tests.subList(start, end), listener);
      } catch (InvocationTargetException e) {
        if (!listener.hasHeardEnough()) {
          listener.failed(first, e.getCause());
        }
      } catch (Throwable e) {
        listener.failed(first, e);
      }
      Thread.interrupted();
    }
  }

  private void runTogether(List<Selector> all, Listener listener) throws Exception {
    Class<?> entry = Class.forName(all.get(0).entry, false, loader);
    boolean lacksLauncher = all.get(0).framework.equals("JUnitPlatform") && !hasLauncher;
    List<Selector> tests = shortcuts || lacksLauncher ? plain.runSome(entry, all, listener) : all;
    if (tests.isEmpty() || listener.hasHeardEnough()) {
      return;
    }
    switch (tests.get(0).framework) {
      case "Call":
        for (Selector test : tests) {
          listener.started(test);
          entry.getMethod(test.method).invoke(null);
          listener.finished(test, true);
        }
        break;
      case "JUnitPlatform":
        platform.run(entry, tests, listener);
        break;
      case "TestNg":
        TestNg.run(entry, new Batch(tests, listener));
        break;
      default:
        if (JUnit3.takes(entry)) {
          junit3.run(entry, new Batch(tests, listener));
        } else {
          JUnit4.run(entry, new Batch(tests, listener));
        }
    }
  }
}
