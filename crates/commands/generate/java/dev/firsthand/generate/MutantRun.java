package dev.firsthand.generate;

import dev.firsthand.mutate.MutantSwitch;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Digests;
import dev.firsthand.worker.Json;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Runs a sequence with each mutant that would change a value in it, and says which statements show
 * that. It compares traces, which have a text for what an assertion could see of each statement.
 */
final class MutantRun implements MutantSwitch.Listener {
  private static final Pattern ADDRESS = Pattern.compile("@[0-9a-f]{5}|@[0-9a-f]+(?![\\w.])");
  private static final int MAX_TEXT = 160;

  // The entries of a trace start with these.
  private static final String VALUE = "=";
  private static final String SOME_OBJECT = "object";
  private static final String THREW = "threw ";

  /** The mutant that is switched on, or 0, for the last words of a JVM. */
  static volatile int currentMutant;

  private final List<Call> calls;

  /** The statements from here on only observe. */
  private final int coreLength;

  private final BitSet infected = new BitSet();

  // Two traces without a mutant. Where they differ, nothing can be asserted.
  private List<String> firstTrace;
  private List<String> originalTrace;

  MutantRun(List<Call> calls, int coreLength) {
    this.calls = calls;
    this.coreLength = coreLength;
  }

  /**
   * An {@code Infection} of {@code src/execution/results.rs} for each of these mutants that changes
   * a value. Null if no test may have the sequence.
   */
  List<Object> among(BitSet mutants) {
    if (!traceOriginal()) {
      return null;
    }
    infected.and(mutants);
    List<Object> infections = new ArrayList<>();
    for (int mutant = infected.nextSetBit(1);
        mutant > 0;
        mutant = infected.nextSetBit(mutant + 1)) {
      currentMutant = mutant;
      MutantSwitch.activate(mutant);
      Execution execution = new Execution();
      List<String> mutatedTrace = trace(execution, 4 * Execution.MAX_STEPS);
      MutantSwitch.activate(0);
      // Without the guard, the test might well pass.
      if (!execution.wasRefused) {
        infections.add(infection(mutant, mutatedTrace));
      }
    }
    currentMutant = 0;
    return infections;
  }

  @Override
  public void reached(int mutant, boolean differs, boolean way) {
    if (differs) {
      infected.set(mutant);
    }
  }

  /** Also finds the infected mutants. Says whether a test may have the sequence. */
  private boolean traceOriginal() {
    firstTrace = trace(new Execution(), Execution.MAX_STEPS);
    if (firstTrace == null || firstTrace.size() < coreLength) {
      return false;
    }
    MutantSwitch.listen(this);
    originalTrace = trace(new Execution(), Execution.MAX_STEPS);
    MutantSwitch.listen(null);
    return originalTrace != null && originalTrace.size() == firstTrace.size();
  }

  private Object infection(int mutant, List<String> mutatedTrace) {
    List<Object> differences = new ArrayList<>();
    boolean fails = mutatedTrace == null;
    int length = fails ? 0 : Math.min(originalTrace.size(), mutatedTrace.size());
    for (int position = 0; position < length && !fails; position++) {
      String original = originalTrace.get(position);
      String mutated = mutatedTrace.get(position);
      boolean isStable = original.equals(firstTrace.get(position));
      if (isStable && !original.equals(mutated)) {
        boolean hasThrown = mutated.startsWith(THREW);
        boolean isNull = mutated.equals(VALUE + "null");
        differences.add(
            Json.object("position", position, "throws_or_gives_null", hasThrown || isNull));
        fails = position < coreLength && hasThrown && !original.startsWith(THREW);
      }
    }
    return Json.object("mutant", mutant, "fails", fails, "differences", differences);
  }

  /** Null if a statement that is no observer has a flaw. */
  private List<String> trace(Execution execution, long maxSteps) {
    List<String> trace = new ArrayList<>();
    for (int position = 0; position < calls.size(); position++) {
      StepBudget.setExactly(maxSteps);
      boolean hasReturned = execution.execute(calls.get(position));
      boolean isCore = position < coreLength;
      if (isCore && execution.hasFlaw()) {
        return null;
      }
      trace.add(entry(execution));
      boolean observersComeNext = position + 1 == coreLength && !execution.isNondeterministic;
      if (isCore && !hasReturned && !observersComeNext) {
        break;
      }
    }
    return trace;
  }

  /** For the last statement. */
  private static String entry(Execution execution) {
    if (execution.thrown != null) {
      return THREW + execution.thrown.getClass().getName();
    }
    if (execution.hasFlaw()) {
      return THREW;
    }
    Object value = execution.lastResult();
    if (value instanceof Double) {
      // An assertion leaves room in the last digits.
      return Float.toString((float) Math.rint((Double) value * 1e7) + 0f);
    }
    String text = value == null ? "null" : Digests.text(value);
    boolean canBeAsserted = text != null && !execution.isNondeterministic && isRepeatable(text);
    return canBeAsserted ? VALUE + text : SOME_OBJECT;
  }

  private static boolean isRepeatable(String text) {
    return text.length() <= MAX_TEXT && (text.indexOf('@') < 0 || !ADDRESS.matcher(text).find());
  }
}
