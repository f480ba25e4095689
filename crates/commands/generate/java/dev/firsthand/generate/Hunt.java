package dev.firsthand.generate;

import dev.firsthand.mutate.MutantSwitch;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Digests;
import dev.firsthand.worker.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs a sequence with each mutant that would change a value in it, and says which steps show that.
 */
final class Hunt implements MutantSwitch.Listener {
  private static final Pattern ADDRESS = Pattern.compile("@[0-9a-f]{5}|@[0-9a-f]+(?![\\w.])");
  private static final int MAX_TEXT = 160;
  private static final String OBJECT = "object";
  private static final String THREW = "threw ";

  /** The mutant that is on, for the last words of a JVM. */
  static volatile int current;

  private final List<Call> calls;

  /** The steps from here on only observe. */
  private final int core;

  private final BitSet infected = new BitSet();

  Hunt(List<Call> calls, int core) {
    this.calls = calls;
    this.core = core;
  }

  @Override
  public void reached(int mutant, boolean differs, boolean way) {
    if (differs) {
      infected.set(mutant);
    }
  }

  /**
   * For each infected mutant among these, the steps that differ. Null if no test may have the
   * sequence.
   */
  List<Object> among(BitSet mutants) {
    List<String> first = sights(new Run(), Run.FUEL);
    if (first == null || first.size() < core) {
      return null;
    }
    MutantSwitch.listen(this);
    List<String> plain = sights(new Run(), Run.FUEL);
    MutantSwitch.listen(null);
    if (plain == null || plain.size() != first.size()) {
      return null;
    }
    infected.and(mutants);
    List<Object> found = new ArrayList<>();
    for (current = infected.nextSetBit(1);
        current > 0;
        current = infected.nextSetBit(current + 1)) {
      MutantSwitch.activate(current);
      Run run = new Run();
      List<String> mutated = sights(run, 4 * Run.FUEL);
      MutantSwitch.activate(0);
      if (run.wasRefused) {
        // Without the guard the test might well pass.
        continue;
      }
      List<Object> differing = new ArrayList<>();
      boolean fails = mutated == null;
      for (int at = 0; !fails && at < Math.min(plain.size(), mutated.size()); at++) {
        if (plain.get(at).equals(first.get(at)) && !plain.get(at).equals(mutated.get(at))) {
          fails =
              at < core && mutated.get(at).startsWith(THREW) && !plain.get(at).startsWith(THREW);
          differing.add(
              Arrays.asList(
                  at, mutated.get(at).equals("=null") || mutated.get(at).startsWith(THREW)));
        }
      }
      found.add(Json.object("mutant", current, "fails", fails, "steps", differing));
    }
    current = 0;
    return found;
  }

  /** What an assertion could see of each step. Null if one of the core has a flaw. */
  private List<String> sights(Run run, long fuel) {
    List<String> sights = new ArrayList<>();
    for (Call call : calls) {
      StepBudget.setExactly(fuel);
      boolean goesOn = run.take(call);
      boolean isCore = sights.size() < core;
      if (run.flaw != null && isCore) {
        return null;
      }
      sights.add(
          run.thrown != null
              ? THREW + run.thrown.getClass().getName()
              : run.flaw != null ? THREW : sight(run));
      if (isCore && !goesOn && (sights.size() < core || run.isTimely)) {
        break;
      }
    }
    return sights;
  }

  private static String sight(Run run) {
    Object value = run.latest();
    if (value instanceof Double) {
      // An assertion leaves room in the last digits.
      return Float.toString((float) Math.rint((Double) value * 1e7) + 0f);
    }
    String text = value == null ? "null" : Digests.text(value);
    boolean isUsable = text != null && !run.isTimely && text.length() <= MAX_TEXT;
    return isUsable && (text.indexOf('@') < 0 || !ADDRESS.matcher(text).find())
        ? "=" + text
        : OBJECT;
  }
}
