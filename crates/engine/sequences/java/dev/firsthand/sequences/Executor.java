package dev.firsthand.sequences;

import dev.firsthand.worker.Session;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Runs sequences of calls, as {@code src/executor.rs} asks. */
public final class Executor {
  /** A sequence with all its endings may take so many times a call's limit. */
  private static final int FAN_LIMITS = 5;

  private final Session session = new Session();

  private final long limit = Long.parseLong(session.next().get(0)) * 1_000_000;

  /** Each is tried after the sequence. They are sent only when they change. */
  private List<Call> endings = Collections.emptyList();

  // The length of the sequence, and the answer so far.
  private int length;
  private List<Object> steps;
  private Object snapshot;
  private List<Object> effects;

  private final Deadline deadline = new Deadline(limit, this::abandon);

  private boolean isLate;

  private Executor() {}

  /** Is sent the milliseconds that a call may take, and then requests. */
  public static void main(String[] arguments) {
    Executor executor = new Executor();

    while (true) {
      Iterator<String> words = executor.session.next().iterator();
      if (words.next().equals("describe")) {
        executor.session.answer(describe(words.next()));
      } else {
        executor.fan(words);
      }
    }
  }

  private static Object describe(String type) {
    try {
      return Digests.tagged("Ok", Members.describe(Members.type(type)));
    } catch (ClassNotFoundException | LinkageError e) {
      return Digests.tagged("Err", e.toString());
    }
  }

  private void fan(Iterator<String> words) {
    String expected = words.next();
    List<Call> sequence = Call.readAll(words);
    endings = words.hasNext() ? Call.readAll(words) : endings;
    length = sequence.size();
    steps = new ArrayList<>();
    effects = new ArrayList<>();
    snapshot = null;

    List<Object> results = replay(sequence, steps);
    Graph start = results == null ? null : stateOf(results);
    if (start != null) {
      snapshot = Digests.snapshot(results.get(0), start);
    }
    boolean isThere = start != null && expected.equals(Long.toString(start.id));
    if (results != null && (expected.isEmpty() || isThere)) {
      long stop = System.nanoTime() + FAN_LIMITS * limit;
      Map<String, Integer> hangs = new HashMap<>();
      for (Call ending : endings) {
        if (System.nanoTime() - stop > 0 || hangs.getOrDefault(ending.name, 0) > 1) {
          effects.add(effect("NotMade", null));
          continue;
        }
        results = results != null ? results : replay(sequence, new ArrayList<>());
        if (results == null) {
          effects.add(effect("NotMade", null));
          continue;
        }
        Object outcome = attempt(ending, results, true);
        hangs.merge(ending.name, isLate ? 1 : 0, Integer::sum);
        Graph end = stateOf(results);
        effects.add(effect(outcome, end));
        results.remove(sequence.size());
        // A copy that the call has left as it was serves the next one too.
        if (start == null || end == null || end.id != start.id || end.isCut() || isLate) {
          results = null;
        }
      }
    }
    session.answer(Arrays.asList(steps, snapshot, effects, false));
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
    deadline.start();
    Branches.clear();
    try {
      Object[] operands = call.operands(results);
      Branches.clear();
      try {
        result = call.invoke(operands);
        Object owner = !readsResult ? null : results.isEmpty() ? this : results.get(0);
        outcome = call.isVoid() ? Digests.VOID : Digests.returned(result, owner);
      } catch (InvocationTargetException e) {
        outcome = Digests.threw(e.getCause());
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError | OutOfMemoryError e) {
      result = Failed.CALL;
    }
    isLate = deadline.stop();
    results.add(isLate ? Failed.CALL : result);
    return isLate ? "Hung" : outcome;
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
    return Arrays.asList(outcome, state == null ? null : state.id, Branches.taken());
  }

  private void abandon(String outcome) {
    boolean isInSequence = steps.size() < length;
    (isInSequence ? steps : effects).add(Arrays.asList(outcome, null, Collections.emptyList()));
    session.answer(Arrays.asList(steps, snapshot, effects, true));
  }
}
