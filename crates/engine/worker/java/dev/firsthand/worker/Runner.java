package dev.firsthand.worker;

import java.util.Collections;

/** Runs one test for each request, and says how it ended. */
public final class Runner implements Service {
  private final Rerun rerun;

  public Runner(Message setup) {
    // Identity hashes are a sequence that starts alike in every JVM.
    for (int skipped = setup.integer("seed"); skipped > 0; skipped--) {
      System.identityHashCode(new Object());
    }
    rerun = new Rerun(Runner.class.getClassLoader(), false);
  }

  @Override
  public Object serve(Message request) {
    Outcome outcome = new Outcome();
    Watchdog.start(Thread.currentThread(), request.number("millis"), 0);
    rerun.run(Selector.read(Collections.singletonList(request.message("test"))), outcome);
    Object failure = outcome.failure == null ? null : Observe.describe(outcome.failure);
    return Json.object("failure", failure, "is_complete", outcome.isComplete);
  }

  private static final class Outcome implements Rerun.Listener {
    Throwable failure;
    boolean isComplete;

    @Override
    public void started(Selector test) {}

    @Override
    public void failed(Selector test, Throwable thrown) {
      failure = failure == null ? thrown : failure;
    }

    @Override
    public void finished(Selector test, boolean complete) {
      isComplete |= complete;
    }

    @Override
    public boolean shouldStop() {
      return false;
    }
  }
}
