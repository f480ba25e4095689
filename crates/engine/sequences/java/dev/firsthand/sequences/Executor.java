package dev.firsthand.sequences;

import dev.firsthand.guard.Policy;
import dev.firsthand.guard.Refusal;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Service;
import dev.firsthand.worker.Watchdog;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs sequences of calls, as {@code src/executor} asks. */
public final class Executor implements Service {
  /** A sequence with all its next calls may take so many times a call's limit. */
  private static final int LIMITS_OF_A_REQUEST = 5;

  /** For each call. */
  private final long millis;

  /** Each is tried after the sequence. They are sent only when they change. */
  private List<Call> nextCalls = Collections.emptyList();

  // The answer so far.
  private volatile List<Object> steps = Collections.emptyList();
  private volatile Object snapshot;
  private volatile List<Object> effects = Collections.emptyList();

  /** Whether the latest call ran past its limit. */
  private boolean hasHung;

  /** The outcome of the first call in which the guard kept a class from being initialised. */
  private Object refusedInitialisation;

  public Executor(Message setup) {
    millis = setup.number("millis");
  }

  @Override
  public Object serve(Message request) {
    if (request.text("job").equals("describe")) {
      return describe(request.text("class"));
    }
    if (request.has("next_calls")) {
      nextCalls = Call.readAll(request.messages("next_calls"));
    }
    execute(Call.readAll(request.messages("sequence")), (Long) request.get("expected"));
    return unfinished();
  }

  @Override
  public Object unfinished() {
    return Json.object(
        "steps", new ArrayList<>(steps), "snapshot", snapshot, "effects", new ArrayList<>(effects));
  }

  private static Object describe(String type) {
    try {
      return Digests.tagged("Ok", Members.describe(Members.type(type)));
    } catch (ClassNotFoundException | LinkageError e) {
      return Digests.tagged("Err", e.toString());
    }
  }

  private void execute(List<Call> sequence, Long expected) {
    steps = new ArrayList<>();
    effects = new ArrayList<>();
    snapshot = null;

    List<Object> results = replay(sequence, steps);
    if (results == null) {
      return;
    }
    Graph start = stateOf(results);
    if (start != null) {
      snapshot = Digests.snapshot(results.get(0), start);
    }
    if (expected == null || (start != null && start.id == expected)) {
      tryNextCalls(sequence, results, start);
    }
  }

  /** {@code firstCopy} has the results of the sequence, and {@code start} the state it leads to. */
  private void tryNextCalls(List<Call> sequence, List<Object> firstCopy, Graph start) {
    long deadline = System.nanoTime() + LIMITS_OF_A_REQUEST * millis * 1_000_000;
    Map<String, Integer> hangs = new HashMap<>();
    List<Object> copy = firstCopy;
    for (Call call : nextCalls) {
      boolean isGivenUp = System.nanoTime() - deadline > 0 || hangs.getOrDefault(call.name, 0) > 1;
      if (copy == null && !isGivenUp) {
        copy = replay(sequence, new ArrayList<>());
      }
      if (copy == null || isGivenUp) {
        effects.add(effect("NotMade", null));
        continue;
      }
      Object outcome = attempt(call, copy, true);
      if (hasHung) {
        hangs.merge(call.name, 1, Integer::sum);
      }
      Graph end = stateOf(copy);
      effects.add(effect(outcome, end));
      copy.remove(sequence.size());
      // A copy that the call has left as it was serves the next one too.
      boolean isUnchanged = start != null && end != null && end.id == start.id && !end.isCut();
      if (!isUnchanged || hasHung) {
        copy = null;
      }
    }
  }

  /** The results, or null if a call did not return. */
  private List<Object> replay(List<Call> sequence, List<Object> log) {
    List<Object> results = new ArrayList<>();
    for (Call call : sequence) {
      Object outcome = attempt(call, results, false);
      log.add(effect(outcome, null));
      if (results.get(results.size() - 1) == Failed.CALL) {
        return null;
      }
    }
    return results;
  }

  private enum Failed {
    CALL
  }

  /** Adds its result to the others, and gives its outcome. */
  private Object attempt(Call call, List<Object> results, boolean readsResult) {
    Object result = Failed.CALL;
    Object outcome = "NotMade";
    Throwable thrown = null;
    Watchdog.start(Thread.currentThread(), millis, millis);
    Branches.clear();
    try {
      Object[] operands = call.operands(results);
      Branches.clear();
      try {
        result = call.invoke(operands);
        Object first = results.isEmpty() ? this : results.get(0);
        Object owner = readsResult ? first : null;
        outcome = call.isVoid() ? Digests.VOID : Digests.returned(result, owner);
      } catch (InvocationTargetException e) {
        thrown = e.getCause();
        outcome = Digests.threw(thrown);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError | OutOfMemoryError e) {
      thrown = e;
      result = Failed.CALL;
    }
    hasHung = Watchdog.stop();
    Object refused = refused(thrown);
    results.add(hasHung || refused != null ? Failed.CALL : result);
    if (refused != null) {
      return refused;
    }
    return hasHung ? "Hung" : outcome;
  }

  /** The outcome, if the guard is why the latest call went as it did. */
  private Object refused(Throwable thrown) {
    Refusal refusal = Policy.takeRefusal();
    if (refusal == null) {
      return thrown instanceof NoClassDefFoundError ? refusedInitialisation : null;
    }
    String target = refusal.target.isEmpty() ? "" : " (" + refusal.target + ")";
    Object outcome = Digests.tagged("Refused", refusal.what + target);
    if (thrown instanceof ExceptionInInitializerError && refusedInitialisation == null) {
      refusedInitialisation = outcome;
    }
    return outcome;
  }

  /** Of the first result. Null if there is none, or a thread of its own keeps changing it. */
  private static Graph stateOf(List<Object> results) {
    try {
      Object first = results.isEmpty() ? null : results.get(0);
      return first == null || first == Failed.CALL ? null : Graph.of(first);
    } catch (RuntimeException e) {
      return null;
    }
  }

  private static Object effect(Object outcome, Graph state) {
    Long id = state == null ? null : state.id;
    return Json.object("outcome", outcome, "state", id, "branches", Branches.taken());
  }
}
