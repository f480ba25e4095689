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

/** Runs tests with one mutant on, or none, until one of them fails. */
final class Trial implements Watched, Rerun.Listener {
  private final World world;
  private final int mutant;
  private final List<Selector> tests = new ArrayList<>();
  private final Map<Selector, Limit> limits = new HashMap<>();

  /** For the work around the tests. */
  private final Limit widest = new Limit(0, 0);

  private final Set<Integer> started = new LinkedHashSet<>();
  private final Set<Selector> infected = new LinkedHashSet<>();

  /** Whether the mutant has changed a value, in a test or around one. */
  private boolean hasStruck;

  private Selector latest;
  private volatile Map<String, Object> stop;

  private static final class Limit {
    long steps;
    long millis;

    Limit(long steps, long millis) {
      this.steps = steps;
      this.millis = millis;
    }
  }

  Trial(World world, int mutant, List<Message> chosen, List<Selector> selectors) {
    this.world = world;
    this.mutant = mutant;
    for (Message test : chosen) {
      Selector selector = selectors.get(test.integer("test"));
      Limit limit = new Limit(test.number("steps"), test.number("millis"));
      tests.add(selector);
      limits.put(selector, limit);
      widest.steps = Math.max(widest.steps, limit.steps);
      widest.millis = Math.max(widest.millis, limit.millis);
    }
    latest = tests.get(0);
  }

  @Override
  public long firstMillis() {
    return widest.millis;
  }

  @Override
  public Object call() {
    grant(widest);
    Switch.hasInfected = false;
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
  public void timeIsUp() {
    noticeLimits(latest);
  }

  @Override
  public void brokeDown(Throwable cause) {
    failed(latest, cause);
  }

  @Override
  public synchronized Object answer(Object none) {
    Map<String, Object> answer = Json.object("stop", stop, "latest", latest.number);
    answer.put("started", new ArrayList<>(started));
    answer.put("infected", infected.size());
    answer.put("has_struck", hasStruck || Switch.hasInfected);
    return answer;
  }

  @Override
  public boolean isClean() {
    return stop == null && mutant == 0;
  }

  private void grant(Limit limit) {
    Fuel.fill(limit.steps);
    Watchdog.allow(limit.millis);
  }

  @Override
  public synchronized void started(Selector test) {
    noticeLimits(test);
    if (stop == null) {
      latest = test;
      started.add(test.number);
      hasStruck |= Switch.hasInfected;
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
    if (Policy.hasRefused()) {
      end(test, "refused");
    } else if (Watchdog.isLate()) {
      end(test, "late");
    } else if (Fuel.ranOut()) {
      end(test, "out_of_steps");
    }
  }

  private void end(Selector test, String kind) {
    if (stop == null) {
      started.add(test.number);
      stop = Json.object("test", test.number, "kind", kind, "steps", Fuel.used());
      stop.put("member", test.latestMember());
    }
  }

  @Override
  public boolean hasHeardEnough() {
    return stop != null;
  }
}
