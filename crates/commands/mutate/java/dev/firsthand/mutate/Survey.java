package dev.firsthand.mutate;

import dev.firsthand.guard.Access;
import dev.firsthand.guard.Policy;
import dev.firsthand.worker.Footprints;
import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Watchdog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs tests with no mutant on, and notes in which of them each mutant would change a value. Work
 * that a second pass does not repeat went into static state.
 */
final class Survey implements Watched, Rerun.Listener, Switch.Listener {
  private final World world;
  private final List<Selector> tests;
  private final int passes;
  private final long millis;

  /** For each mutant, how often it would have struck in this test; by halves, on each way. */
  private final long[] strikes = new long[Switch.MUTANTS];

  private final boolean[] reached = new boolean[Switch.MUTANTS];
  private final boolean[] isNoted = new boolean[Switch.MUTANTS];
  private final List<Integer> noted = new ArrayList<>();
  private final Set<Integer> underLibrary = ConcurrentHashMap.newKeySet();
  private final Map<Selector, Row> rows = new LinkedHashMap<>();
  private final Row around;
  private Row running;
  private int pass;
  private long since;

  Survey(World world, List<Selector> tests, int passes, long millis) {
    this.world = world;
    this.tests = tests;
    this.passes = passes;
    this.millis = millis;
    tests.forEach(test -> rows.put(test, new Row()));
    around = new Row();
    running = around;
  }

  @Override
  public long firstMillis() {
    return millis;
  }

  @Override
  public void note(int mutant, boolean differs, boolean way) {
    if (!reached[mutant]) {
      reached[mutant] = true;
      if (world.isCalledByLibrary()) {
        underLibrary.add(mutant);
      }
    }
    if (differs) {
      strikes[mutant] += way ? 1L << 32 : 1;
      if (!isNoted[mutant]) {
        synchronized (noted) {
          isNoted[mutant] = true;
          noted.add(mutant);
        }
      }
    }
  }

  @Override
  public Object call() {
    for (pass = 0; pass < passes && !hasHeardEnough(); pass++) {
      Fuel.fill(Long.MAX_VALUE);
      since = System.nanoTime();
      Switch.report(this);
      world.rerun.run(tests, this);
      Switch.report(null);
      turnTo(around);
    }
    Map<String, Object> answer = new HashMap<>();
    answer.put("tests", rows.values().stream().map(Row::answer).collect(Collectors.toList()));
    answer.put("around", around.answer());
    IntStream seen = IntStream.range(1, reached.length).filter(mutant -> reached[mutant]);
    answer.put("under_library", new ArrayList<>(underLibrary));
    answer.put("reached", seen.boxed().collect(Collectors.toList()));
    return answer;
  }

  private void turnTo(Row next) {
    synchronized (noted) {
      long[] counts = new long[2 * noted.size()];
      int at = 0;
      for (int mutant : noted) {
        counts[at++] = mutant;
        counts[at++] = strikes[mutant];
        strikes[mutant] = 0;
        isNoted[mutant] = false;
      }
      (pass == passes - 1 ? running.last : running.first).add(counts);
      noted.clear();
    }
    long now = System.nanoTime();
    running.steps[pass] += Fuel.used();
    running.nanos[pass] += now - since;
    running.accesses.get(pass).addAll(Policy.takeAccesses());
    since = now;
    running = next;
    Fuel.fill(Long.MAX_VALUE);
    Watchdog.allow(millis);
  }

  @Override
  public synchronized void started(Selector test) {
    turnTo(rows.get(test));
  }

  @Override
  public synchronized void failed(Selector test, Throwable failure) {
    Row row = rows.get(test);
    row.failure = row.failure == null ? describe(failure) : row.failure;
    row.failed[pass] = true;
  }

  @Override
  public synchronized void finished(Selector test, boolean complete) {
    rows.get(test).completed[pass] |= complete;
    turnTo(around);
  }

  @Override
  public boolean hasHeardEnough() {
    return Watchdog.isLate() || Policy.hasRefused();
  }

  /** Why a test failed, in a line. */
  private static String describe(Throwable thrown) {
    try {
      String message = String.valueOf(thrown.getMessage()).trim().split("\n", 2)[0].trim();
      String name = thrown.getClass().getSimpleName();
      return thrown.getMessage() == null
          ? name
          : name + ": " + message.substring(0, Math.min(message.length(), 160));
    } catch (RuntimeException | Error e) {
      return thrown.getClass().getName();
    }
  }

  private final class Row {
    /** For each invocation in the first and the last pass: mutants, each with its strikes. */
    final List<long[]> first = new ArrayList<>();

    final List<long[]> last = new ArrayList<>();
    final long[] steps = new long[passes];
    final long[] nanos = new long[passes];
    final boolean[] completed = new boolean[passes];
    final boolean[] failed = new boolean[passes];
    final List<Set<Access>> accesses = new ArrayList<>();
    String failure;

    Row() {
      for (int at = 0; at < passes; at++) {
        accesses.add(new HashSet<>());
      }
    }

    Map<String, Object> answer() {
      List<Map<String, Object>> each = new ArrayList<>();
      for (int at = 0; at < passes; at++) {
        Map<String, Object> one = new HashMap<>();
        one.put("passed", completed[at] && !failed[at]);
        one.put("steps", steps[at]);
        one.put("micros", nanos[at] / 1000);
        one.put("footprint", Footprints.write(accesses.get(at), 0));
        each.add(one);
      }
      Map<String, Object> answer = new HashMap<>();
      answer.put("passes", each);
      answer.put("failure", failure);
      Map<Integer, Long> once = new TreeMap<>();
      Map<Integer, Long> again = new TreeMap<>();
      first.forEach(counts -> addUp(counts, once));
      last.forEach(counts -> addUp(counts, again));
      answer.put("strikes", again.keySet());
      Set<Integer> unrepeated = new TreeSet<>(once.keySet());
      unrepeated.addAll(again.keySet());
      unrepeated.removeIf(mutant -> Objects.equals(once.get(mutant), again.get(mutant)));
      answer.put("unrepeated", unrepeated);
      return answer;
    }

    private void addUp(long[] counts, Map<Integer, Long> sums) {
      for (int at = 0; at < counts.length; at += 2) {
        sums.merge((int) counts[at], counts[at + 1], Long::sum);
      }
    }
  }
}
