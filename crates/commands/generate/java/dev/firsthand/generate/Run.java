package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.guard.Noticing;
import dev.firsthand.guard.Policy;
import dev.firsthand.guard.Refusal;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Stubs;
import dev.firsthand.worker.Json;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** One run of one sequence, a step at a time. */
final class Run {
  static final long FUEL = 30_000;
  private static final String SUBJECT = System.getProperty("firsthand.subject");
  private static final String NESTED = SUBJECT + "$";
  private static final String CLOCK = System.getProperty("firsthand.clock");
  private static final Pattern CHANGES =
      Pattern.compile(
          "(set|add|put|remove|clear|reset|register|close|shutdown|push|offer|append)([A-Z].*)?");

  /** Objects that outlive a sequence, and so must stay as they are. */
  private static final Set<Object> SHARED = Collections.newSetFromMap(new IdentityHashMap<>());

  private static final Map<String, Object> LAST_MADE = new HashMap<>();

  /** The step under way, for the last words of a JVM. */
  static volatile int current;

  final List<Object> results = new ArrayList<>();

  /** Of the latest step, what it threw. */
  Throwable thrown;

  /** Of the latest step, why no test may have it, in the form that {@code src/trials} reads. */
  Object flaw;

  /** Whether the latest step read the clock, which is no flaw where it only makes an object. */
  boolean isTimely;

  /** Whether the guard has stopped any of its steps. */
  boolean wasRefused;

  Run() {
    Stubs.forget();
    Feedback.clear();
    StepBudget.setExactly(FUEL);
  }

  /** Says whether it returned, and later steps may build on it. */
  boolean take(Call call) {
    current = results.size();
    thrown = null;
    flaw = null;
    Object result = null;
    Object receiver = null;
    Noticing.take();
    try {
      Object[] operands = call.operands(results);
      receiver = operands[0];
      if (receiver != null && SHARED.contains(receiver) && changes(call)) {
        flaw = "NotMade";
      } else {
        Feedback.listen(results.size(), call, receiver);
        result = call.invoke(operands);
      }
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError e) {
      flaw = "NotMade";
    }
    Feedback.stopListening();
    results.add(result);
    String refused = takeRefusal();
    String touched = Noticing.take();
    isTimely =
        CLOCK.equals(touched)
            && receiver == null
            && result != null
            && !result.getClass().getName().startsWith("java.lang.");
    wasRefused |= refused != null;
    if (refused != null) {
      flaw = tagged("Refused", refused);
    } else if (touched != null && !isTimely) {
      flaw = tagged("Touched", touched);
    } else if (StepBudget.isExhausted()
        || Feedback.isGreedy
        || thrown instanceof VirtualMachineError) {
      flaw = "Heavy";
    } else if (thrown instanceof Error && !(thrown instanceof AssertionError)) {
      flaw = "NotMade";
    } else if (result != null && receiver == null && !call.name.startsWith("<")) {
      if (call.isField() || LAST_MADE.put(call.name, result) == result) {
        SHARED.add(result);
      }
    }
    return thrown == null && flaw == null && !isTimely;
  }

  /** What the guard has refused since it was last asked, or null. It completes "it tried to". */
  static String takeRefusal() {
    Refusal refusal = Policy.takeRefusal();
    if (refusal == null) {
      return null;
    }
    return refusal.target.isEmpty() ? refusal.what : refusal.what + " (" + refusal.target + ")";
  }

  Object latest() {
    return results.get(results.size() - 1);
  }

  /** Takes steps until one does not return, and says how many did. */
  int takeAll(List<Call> calls) {
    int returned = 0;
    while (returned < calls.size() && take(calls.get(returned))) {
      returned++;
    }
    return returned;
  }

  private static boolean changes(Call call) {
    boolean givesLittle =
        call.isVoid() || call.descriptor.endsWith(")Z") || call.owner.startsWith("java.util.");
    return call.isField() ? call.isVoid() : givesLittle && CHANGES.matcher(call.name).matches();
  }

  static boolean isSubjects(String name) {
    return name.equals(SUBJECT) || name.startsWith(NESTED);
  }

  /** Whether it is, or inherits from, the class under test or one inside that. */
  static boolean isSubject(Object object) {
    return object != null && IS_SUBJECT.get(object.getClass());
  }

  private static final ClassValue<Boolean> IS_SUBJECT =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isSubjects(type.getName())
              || (type.getSuperclass() != null && get(type.getSuperclass()))
              || Arrays.stream(type.getInterfaces()).anyMatch(this::get);
        }
      };

  /** How the latest step ended, if it did not plainly return. */
  Object ending() {
    return flaw != null
        ? flaw
        : thrown != null ? tagged("Threw", crash(thrown)) : isTimely ? "Timely" : "Returned";
  }

  /** The exception's class, the frame that raised it, and the first frame of the subject's. */
  static Object crash(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    Object own = null;
    for (int at = frames.length - 1; at >= 0; at--) {
      own = isSubjects(frames[at].getClassName()) ? frame(frames[at]) : own;
    }
    Object raisedAt = frames.length == 0 ? null : frame(frames[0]);
    return Json.object("class", thrown.getClass().getName(), "raised_at", raisedAt, "own", own);
  }

  private static Object frame(StackTraceElement frame) {
    int line = Math.max(frame.getLineNumber(), 0);
    return Json.object(
        "class", frame.getClassName(), "method", frame.getMethodName(), "line", line);
  }
}
