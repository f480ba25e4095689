package dev.firsthand.mutate;

import dev.firsthand.guard.Access;
import dev.firsthand.guard.Policy;
import dev.firsthand.worker.Footprints;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Watchdog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs tests with no mutant active, and notes in which of them each mutant would change a value:
 * would infect the state. Work that a second pass does not repeat went into static state.
 */
final class BaselineJob implements Job, Rerun.Listener, MutantSwitch.Listener {
  private static final int MAX_MESSAGE_LENGTH = 160;

  private final IsolatedLoader loader;
  private final List<Selector> tests = new ArrayList<>();
  private final int passCount;
  private final long timeoutMillis;

  /**
   * For each mutant, its infections in the running test. The high half counts those at a jump that
   * is taken, and the low half all others.
   */
  private final long[] infections = new long[MutantSwitch.MUTANTS];

  /** The mutants that have infections in the running test, as flags and as a list. */
  private final boolean[] isInfecting = new boolean[MutantSwitch.MUTANTS];

  private final List<Integer> infecting = new ArrayList<>();
  private final boolean[] isReached = new boolean[MutantSwitch.MUTANTS];
  private final Set<Integer> reachedFromLibrary = ConcurrentHashMap.newKeySet();
  private final Map<Selector, TestReport> reports = new LinkedHashMap<>();

  /** Of the work outside the tests. */
  private final TestReport setUp;

  private TestReport running;
  private long runningSinceNanos;
  private int pass;

  BaselineJob(IsolatedLoader loader, Message request, List<Selector> selectors) {
    this.loader = loader;
    passCount = request.integer("passes");
    timeoutMillis = request.number("timeout_millis");
    for (Long position : request.numbers("tests")) {
      Selector test = selectors.get(position.intValue());
      tests.add(test);
      reports.put(test, new TestReport(passCount));
    }
    setUp = new TestReport(passCount);
    running = setUp;
  }

  @Override
  public long initialTimeoutMillis() {
    return timeoutMillis;
  }

  @Override
  public Object call() {
    for (pass = 0; pass < passCount && !shouldStop(); pass++) {
      StepBudget.set(Long.MAX_VALUE);
      runningSinceNanos = System.nanoTime();
      MutantSwitch.listen(this);
      loader.rerun.run(tests, this);
      MutantSwitch.listen(null);
      switchTo(setUp);
    }
    List<Object> ofTests = new ArrayList<>();
    reports.values().forEach(report -> ofTests.add(report.toJson()));
    List<Integer> reached = new ArrayList<>();
    for (int mutant = 1; mutant < isReached.length; mutant++) {
      if (isReached[mutant]) {
        reached.add(mutant);
      }
    }
    Map<String, Object> report = Json.object("tests", ofTests, "set_up", setUp.toJson());
    report.put("reached", reached);
    report.put("reached_from_library", new ArrayList<>(reachedFromLibrary));
    return report;
  }

  @Override
  public void reached(int mutant, boolean infects, boolean isJumpTaken) {
    if (!isReached[mutant]) {
      isReached[mutant] = true;
      if (loader.isCalledByLibrary()) {
        reachedFromLibrary.add(mutant);
      }
    }
    if (infects) {
      infections[mutant] += isJumpTaken ? 1L << 32 : 1;
      if (!isInfecting[mutant]) {
        synchronized (infecting) {
          isInfecting[mutant] = true;
          infecting.add(mutant);
        }
      }
    }
  }

  @Override
  public synchronized void started(Selector test) {
    switchTo(reports.get(test));
  }

  @Override
  public synchronized void failed(Selector test, Throwable failure) {
    TestReport report = reports.get(test);
    if (report.failure == null) {
      report.failure = describe(failure);
    }
    report.passes[pass].hasFailed = true;
  }

  @Override
  public synchronized void finished(Selector test, boolean complete) {
    reports.get(test).passes[pass].isComplete |= complete;
    switchTo(setUp);
  }

  @Override
  public boolean shouldStop() {
    return Watchdog.isLate() || Policy.hasRefused();
  }

  /** Books all that has happened since the last switch to what was running. */
  private void switchTo(TestReport next) {
    Pass ended = running.passes[pass];
    ended.infections.add(takeInfections());
    long now = System.nanoTime();
    ended.steps += StepBudget.used();
    ended.nanos += now - runningSinceNanos;
    ended.accesses.addAll(Policy.takeAccesses());
    runningSinceNanos = now;
    running = next;
    StepBudget.set(Long.MAX_VALUE);
    Watchdog.allow(timeoutMillis);
  }

  /** Each mutant, followed by its count. This is on the tests' time, so nothing is boxed. */
  private long[] takeInfections() {
    synchronized (infecting) {
      long[] pairs = new long[2 * infecting.size()];
      int at = 0;
      for (int mutant : infecting) {
        pairs[at++] = mutant;
        pairs[at++] = infections[mutant];
        infections[mutant] = 0;
        isInfecting[mutant] = false;
      }
      infecting.clear();
      return pairs;
    }
  }

  /** Why a test failed, in a line. */
  private static String describe(Throwable thrown) {
    try {
      String name = thrown.getClass().getSimpleName();
      String message = thrown.getMessage();
      if (message == null) {
        return name;
      }
      String firstLine = message.trim().split("\n", 2)[0].trim();
      return name + ": " + firstLine.substring(0, Math.min(firstLine.length(), MAX_MESSAGE_LENGTH));
    } catch (RuntimeException | Error e) {
      return thrown.getClass().getName();
    }
  }

  private static final class TestReport {
    final Pass[] passes;
    String failure;

    TestReport(int passCount) {
      passes = new Pass[passCount];
      for (int at = 0; at < passCount; at++) {
        passes[at] = new Pass();
      }
    }

    Map<String, Object> toJson() {
      List<Object> ofPasses = new ArrayList<>();
      for (Pass pass : passes) {
        ofPasses.add(pass.toJson());
      }
      Map<Integer, Long> first = passes[0].infectionsByMutant();
      Map<Integer, Long> last = passes[passes.length - 1].infectionsByMutant();
      Set<Integer> infectingOnce = new TreeSet<>(first.keySet());
      infectingOnce.addAll(last.keySet());
      infectingOnce.removeIf(mutant -> Objects.equals(first.get(mutant), last.get(mutant)));
      Map<String, Object> json = Json.object("passes", ofPasses, "failure", failure);
      json.put("infecting", last.keySet());
      json.put("infecting_once", infectingOnce);
      return json;
    }
  }

  /** What one test did in one pass. */
  private static final class Pass {
    /** For each invocation, what {@link #takeInfections} gave. */
    final List<long[]> infections = new ArrayList<>();

    final Set<Access> accesses = new HashSet<>();
    long steps;
    long nanos;
    boolean isComplete;
    boolean hasFailed;

    Map<Integer, Long> infectionsByMutant() {
      Map<Integer, Long> sums = new TreeMap<>();
      for (long[] pairs : infections) {
        for (int at = 0; at < pairs.length; at += 2) {
          sums.merge((int) pairs[at], pairs[at + 1], Long::sum);
        }
      }
      return sums;
    }

    Map<String, Object> toJson() {
      Map<String, Object> json = Json.object("passed", isComplete && !hasFailed, "steps", steps);
      json.put("micros", nanos / 1000);
      json.put("footprint", Footprints.write(accesses, 0));
      return json;
    }
  }
}
