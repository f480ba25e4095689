package dev.firsthand.mutate;

import dev.firsthand.guard.Policy;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Watchdog;
import dev.firsthand.worker.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs tests with one mutant active, or none, until one of them fails. */
final class MutantJob implements Job, Rerun.Listener {
  private final IsolatedLoader loader;
  private final int mutant;
  private final List<Selector> tests = new ArrayList<>();
  private final Map<Selector, Limit> limits = new HashMap<>();

  /** For the work around the tests. */
  private final Limit widest = new Limit();

  private final Set<Integer> started = new LinkedHashSet<>();
  private final Set<Selector> infected = new LinkedHashSet<>();

  /** Whether the mutant has changed a value, in a test or around one. */
  private boolean hasInfected;

  private Selector latest;
  private volatile Map<String, Object> stop;

  private static final class Limit {
    long maxSteps;
    long freeMillis;
    long timeoutMillis;
  }

  MutantJob(IsolatedLoader loader, Message request, List<Selector> selectors) {
    this.loader = loader;
    mutant = request.integer("mutant");
    for (Message test : request.messages("tests")) {
      Selector selector = selectors.get(test.integer("test"));
      Limit limit = new Limit();
      limit.maxSteps = test.number("max_steps");
      limit.freeMillis = test.number("free_millis");
      limit.timeoutMillis = test.number("timeout_millis");
      tests.add(selector);
      limits.put(selector, limit);
      widest.maxSteps = Math.max(widest.maxSteps, limit.maxSteps);
      widest.freeMillis = Math.max(widest.freeMillis, limit.freeMillis);
      widest.timeoutMillis = Math.max(widest.timeoutMillis, limit.timeoutMillis);
    }
    latest = tests.get(0);
  }

  @Override
  public long initialTimeoutMillis() {
    return widest.timeoutMillis;
  }

  @Override
  public Object call() {
    grant(widest);
    MutantSwitch.hasInfected = false;
    MutantSwitch.activate(mutant);
    // With fewer steps, a loop is stopped soon enough anyway.
    LoopWatch.watch(widest.maxSteps == Long.MAX_VALUE ? Thread.currentThread() : null);
    try {
      loader.rerun.run(tests, this);
      checkLimits(latest);
    } finally {
      MutantSwitch.activate(0);
      LoopWatch.watch(null);
      StepBudget.set(Long.MAX_VALUE);
    }
    return null;
  }

  @Override
  public void onTimeout() {
    checkLimits(latest);
  }

  @Override
  public void onCrash(Throwable cause) {
    failed(latest, cause);
  }

  @Override
  public synchronized Object report(Object none) {
    Map<String, Object> report = Json.object("stop", stop, "latest", latest.number);
    report.put("started", new ArrayList<>(started));
    report.put("infected_tests", infected.size());
    report.put("has_infected", hasInfected || MutantSwitch.hasInfected);
    return report;
  }

  @Override
  public boolean isClean() {
    return stop == null && mutant == 0;
  }

  private void grant(Limit limit) {
    StepBudget.set(limit.maxSteps, limit.freeMillis);
    Watchdog.allow(limit.timeoutMillis);
  }

  @Override
  public synchronized void started(Selector test) {
    checkLimits(test);
    if (stop == null) {
      latest = test;
      started.add(test.number);
      hasInfected |= MutantSwitch.hasInfected;
      MutantSwitch.hasInfected = false;
    }
    grant(limits.get(test));
  }

  @Override
  public synchronized void failed(Selector test, Throwable failure) {
    checkLimits(test);
    // The project's own exceptions may have mutants in getCause.
    MutantSwitch.activate(0);
    String kind = "failed";
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < 16; depth++) {
      if (cause instanceof OutOfMemoryError) {
        kind = "out_of_memory";
        Worker.spend();
      } else if (cause instanceof VerifyError || cause instanceof ClassFormatError) {
        kind = "unloadable";
      }
      cause = cause.getCause();
    }
    end(test, kind);
  }

  @Override
  public synchronized void finished(Selector test, boolean complete) {
    checkLimits(test);
    if (MutantSwitch.hasInfected) {
      infected.add(test);
    }
    if (stop != null) {
      MutantSwitch.activate(0);
    }
    grant(widest);
  }

  /** A test can catch the error that was to stop it. */
  private synchronized void checkLimits(Selector test) {
    if (Policy.hasRefused()) {
      end(test, "refused");
    } else if (Watchdog.isLate()) {
      end(test, "out_of_time");
    } else if (StepBudget.isExhausted()) {
      end(test, "out_of_steps");
    }
  }

  private void end(Selector test, String kind) {
    if (stop == null) {
      started.add(test.number);
      stop = Json.object("test", test.number, "kind", kind, "steps", StepBudget.used());
      stop.put("member", test.latestMember());
    }
  }

  @Override
  public boolean shouldStop() {
    return stop != null;
  }
}
