package dev.firsthand.worker;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Runs chosen tests in turn, and tells what happens. */
public final class Runner implements Rerun.Listener {
  private static Session session;

  /** When the running test's time is up, by {@link System#nanoTime}; null between tests. */
  private static volatile Long deadline;

  private Throwable failure;
  private boolean ran;

  private Runner() {}

  /** Is sent the time for each test and a seed, and then the tests. */
  public static void main(String[] arguments) {
    session = new Session();
    List<String> settings = session.next();
    List<Selector> tests = Selector.read(session.next());
    Session.daemon("firsthand timer", Runner::watchTime);
    // Identity hashes are a sequence that starts alike in every JVM.
    for (int skipped = Integer.parseInt(settings.get(1)); skipped > 0; skipped--) {
      System.identityHashCode(new Object());
    }
    Rerun rerun = new Rerun(Runner.class.getClassLoader(), false);
    for (Selector test : tests) {
      tell("Started", null);
      deadline = System.nanoTime() + Long.parseLong(settings.get(0)) * 1_000_000;
      Runner heard = new Runner();
      rerun.run(Collections.singletonList(test), heard);
      deadline = null;
      if (heard.failure != null) {
        tell("Failed", Observe.describe(heard.failure));
      } else {
        tell(heard.ran ? "Passed" : "Skipped", null);
      }
    }
    System.exit(0);
  }

  @Override
  public void started(Selector test) {}

  @Override
  public void failed(Selector test, Throwable thrown) {
    failure = failure == null ? thrown : failure;
  }

  @Override
  public void finished(Selector test, boolean complete) {
    ran |= complete;
  }

  @Override
  public boolean hasHeardEnough() {
    return false;
  }

  static synchronized void tell(String event, Object detail) {
    session.answer(Collections.singletonMap(event, detail));
  }

  private static void watchTime() {
    while (true) {
      LockSupport.parkNanos(50_000_000);
      Long end = deadline;
      if (end != null && System.nanoTime() - end > 0) {
        // Holding the lock keeps the test from being heard of again.
        synchronized (Runner.class) {
          tell("TimedOut", null);
          System.exit(1);
        }
      }
    }
  }
}
