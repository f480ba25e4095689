package dev.firsthand.mutate;

import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs tests with one mutant on, or none, until one of them fails. */
final class Trial extends Watched implements Rerun.Listener {
  private final World world;
  private final int mutant;
  private final List<Selector> tests;

  /** For each test the steps and the milliseconds that it may take. */
  private final Map<Selector, long[]> limits;

  private final long[] widest = new long[2];
  private final Set<Integer> started = new LinkedHashSet<>();
  private final Set<Selector> infected = new LinkedHashSet<>();
  private Selector latest;
  private volatile Map<String, Object> stop;

  Trial(World world, int mutant, List<Selector> tests, Map<Selector, long[]> limits) {
    this.world = world;
    this.mutant = mutant;
    this.tests = tests;
    this.limits = limits;
    for (long[] limit : limits.values()) {
      widest[0] = Math.max(widest[0], limit[0]);
      widest[1] = Math.max(widest[1], limit[1]);
    }
    latest = tests.get(0);
    allow(widest[1]);
  }

  @Override
  public Map<String, Object> call() {
    grant(widest);
    Switch.turnOn(mutant);
    try {
      world.rerun.run(tests, this);
      noticeLimits(latest);
    } finally {
      Switch.turnOn(0);
      Fuel.fill(Long.MAX_VALUE);
    }
    return null;
  }

  @Override
  synchronized void timeIsUp() {
    super.timeIsUp();
    noticeLimits(latest);
  }

  @Override
  void brokeDown(Throwable cause) {
    failed(latest, cause);
  }

  @Override
  synchronized Map<String, Object> answer(Map<String, Object> none) {
    Map<String, Object> answer = new HashMap<>();
    answer.put("stop", stop);
    answer.put("started", new ArrayList<>(started));
    answer.put("infected", infected.size());
    return answer;
  }

  @Override
  boolean isClean() {
    return stop == null && mutant == 0;
  }

  private void grant(long[] limit) {
    Fuel.fill(limit[0]);
    allow(limit[1]);
  }

  @Override
  public synchronized void started(Selector test) {
    noticeLimits(test);
    if (stop == null) {
      latest = test;
      started.add(test.number);
      Switch.hasInfected = false;
    }
    grant(limits.get(test));
  }

  @Override
  public synchronized void failed(Selector test, Throwable failure) {
    noticeLimits(test);
    // The project's own exceptions may have mutants in getCause.
    Switch.turnOn(0);
    String kind = "failed";
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < 16; depth++) {
      if (cause instanceof OutOfMemoryError) {
        kind = "out_of_memory";
      } else if (cause instanceof VerifyError || cause instanceof ClassFormatError) {
        kind = "unloadable";
      }
      cause = cause.getCause();
    }
    end(test, kind);
  }

  @Override
  public synchronized void finished(Selector test, boolean complete) {
    noticeLimits(test);
    if (Switch.hasInfected) {
      infected.add(test);
    }
    if (stop != null) {
      Switch.turnOn(0);
    }
    grant(widest);
  }

  /** A test can catch the error that was to stop it. */
  private synchronized void noticeLimits(Selector test) {
    if (isLate || Fuel.ranOut()) {
      end(test, isLate ? "late" : "out_of_steps");
    }
  }

  private void end(Selector test, String kind) {
    if (stop == null) {
      Map<String, Object> first = new HashMap<>();
      first.put("test", test.number);
      first.put("kind", kind);
      first.put("steps", Fuel.used());
      started.add(test.number);
      stop = first;
    }
  }

  @Override
  public boolean hasHeardEnough() {
    return stop != null;
  }
}
