package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.guard.Noticing;
import dev.firsthand.guard.Policy;
import dev.firsthand.guard.Refusal;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Stubs;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** One execution of one sequence, a statement at a time. */
final class Execution {
  /** Of the project's code: its calls, and the turns of its loops. */
  static final long MAX_STEPS = 30_000;

  /** What the guard says of code that reads a clock or draws random numbers. */
  private static final String CLOCK = System.getProperty("firsthand.clock");

  private static final String INVALID = "Invalid";

  /** The position of the statement under way, for the last words of a JVM. */
  static volatile int currentStatement;

  final List<Object> results = new ArrayList<>();

  /** What the last statement threw. */
  Throwable thrown;

  /** Whether the last statement made an object with the help of a clock or of random numbers. */
  boolean isNondeterministic;

  /** Whether the guard has stopped any statement. */
  boolean wasRefused;

  /** Why no test may have the last statement, as an {@link #ending}. */
  private Object flaw;

  /** Of the last statement. */
  private Object receiver;

  Execution() {
    Stubs.forget();
    Probes.clear();
    StepBudget.setExactly(MAX_STEPS);
  }

  /** Says how many statements returned. The one after those has run too. */
  int executeWhileReturning(List<Call> calls) {
    int returned = 0;
    while (returned < calls.size() && execute(calls.get(returned))) {
      returned++;
    }
    return returned;
  }

  /** Says whether it plainly returned, so that later statements may build on it. */
  boolean execute(Call call) {
    currentStatement = results.size();
    thrown = null;
    flaw = null;
    receiver = null;
    Noticing.take();
    Object result = invoke(call);
    Probes.stopListening();
    results.add(result);

    String refusal = takeRefusal();
    String environmentUse = Noticing.take();
    boolean isStaticResult = receiver == null && result != null;
    isNondeterministic =
        CLOCK.equals(environmentUse)
            && isStaticResult
            && !result.getClass().getName().startsWith("java.lang.");
    if (refusal != null) {
      wasRefused = true;
      flaw = tagged("Refused", refusal);
    } else if (environmentUse != null && !isNondeterministic) {
      flaw = tagged("UsedEnvironment", environmentUse);
    } else if (StepBudget.isExhausted()
        || Probes.hasRefusedArray
        || thrown instanceof VirtualMachineError) {
      flaw = "OverLimit";
    } else if (isJvmError(thrown)) {
      flaw = INVALID;
    } else if (isStaticResult && !call.name.startsWith("<")) {
      SharedObjects.noteStaticResult(call, result);
    }
    return thrown == null && flaw == null && !isNondeterministic;
  }

  /** The result, or null if there is none. */
  private Object invoke(Call call) {
    try {
      Object[] operands = call.operands(results);
      receiver = operands[0];
      if (SharedObjects.wouldBeChanged(receiver, call)) {
        flaw = INVALID;
        return null;
      }
      Probes.listen(results.size(), call, receiver);
      return call.invoke(operands);
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError e) {
      flaw = INVALID;
    }
    return null;
  }

  Object lastResult() {
    return results.get(results.size() - 1);
  }

  /** Whether no test may have the last statement. */
  boolean hasFlaw() {
    return flaw != null;
  }

  /** Of the last statement, as {@code Ending} in {@code src/execution/results.rs}. */
  Object ending() {
    if (flaw != null) {
      return flaw;
    }
    if (thrown != null) {
      return tagged("Threw", ClassUnderTest.crash(thrown));
    }
    return isNondeterministic ? "Nondeterministic" : "Returned";
  }

  /** Such an error says nothing of the code under test. */
  static boolean isJvmError(Throwable thrown) {
    return thrown instanceof Error && !(thrown instanceof AssertionError);
  }

  /** What the guard has refused since it was last asked, or null. It completes "it tried to". */
  static String takeRefusal() {
    Refusal refusal = Policy.takeRefusal();
    if (refusal == null) {
      return null;
    }
    return refusal.target.isEmpty() ? refusal.what : refusal.what + " (" + refusal.target + ")";
  }
}
