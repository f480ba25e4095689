package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.mutate.Fuel;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Deadline;
import dev.firsthand.sequences.Digests;
import dev.firsthand.sequences.Members;
import dev.firsthand.worker.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Tries batches of sequences, as {@code src/trials} asks. It chooses none of them. */
public final class Trials {
  private static final long LIMIT_NANOS = 1_000_000_000;
  private static final int MAX_TEXT = 80;

  /** The threads that calls leave behind go only with the JVM. */
  private static final int MAX_THREADS = 100;

  private final Session session = new Session();
  private final Deadline deadline = new Deadline(LIMIT_NANOS, why -> lose());
  private final List<Call> invariants = Call.readAll(session.next().iterator());
  private final List<String> invariantTypes = session.next();

  // By goal, what a sequence has to beat to be news.
  private final double[] distances = new double[Feedback.GOALS];
  private final int[] steps = new int[Feedback.GOALS];

  /** By class, why it could not be initialised. */
  private final Map<String, String> failures = new HashMap<>();

  private int position;

  private Trials() {}

  /** Is sent the invariants, their types and the classes to initialise, and then requests. */
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Trials trials = new Trials();
    for (String name : trials.session.next()) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException | Error e) {
        trials.failures.put(name, String.valueOf(e.getCause() == null ? e : e.getCause()));
      }
    }
    Run.guard("isNoticing").set(null, true);
    trials.session.answer(true);
    try {
      while (true) {
        trials.session.answer(trials.answer(trials.session.next().iterator()));
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private Object answer(Iterator<String> words) {
    switch (words.next()) {
      case "describe":
        String name = words.next();
        try {
          return failures.containsKey(name)
              ? tagged("Err", failures.get(name))
              : tagged("Ok", Generics.describe(Members.type(name)));
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
          return tagged("Err", e.toString());
        }
      case "search":
        for (int count = number(words); count > 0; count--) {
          int goal = number(words);
          distances[goal] = Double.parseDouble(words.next());
          steps[goal] = number(words);
        }
        return each(words, calls -> search(calls, number(words), number(words) != 0));
      case "observe":
        return each(words, this::observe);
      default:
        BitSet mutants = new BitSet();
        for (int count = number(words); count > 0; count--) {
          mutants.set(number(words));
        }
        return each(words, calls -> new Hunt(calls, number(words)).among(mutants));
    }
  }

  private Object each(Iterator<String> words, Function<List<Call>, Object> work) {
    List<Object> answers = new ArrayList<>();
    for (position = 0; words.hasNext(); position++) {
      List<Call> calls = Call.readAll(words);
      deadline.start();
      answers.add(work.apply(calls));
      if (deadline.stop() || Thread.activeCount() > MAX_THREADS) {
        lose();
        Runtime.getRuntime().halt(1);
      }
    }
    return tagged("Ok", answers);
  }

  private void lose() {
    session.answer(tagged("Err", Arrays.asList(position, Run.current, Math.max(Hunt.current, 0))));
  }

  private static int number(Iterator<String> words) {
    return Integer.parseInt(words.next());
  }

  /** The distance to the goal that it is aimed at is always told. */
  private Object search(List<Call> calls, int aim, boolean checksContracts) {
    Run run = new Run();
    int returned = run.takeAll(calls);
    int valid = run.flaw == null ? run.results.size() : returned;
    List<Object> news = new ArrayList<>();
    for (int goal : Feedback.NEAR) {
      double distance = Feedback.DISTANCES[goal];
      int step = Feedback.STEPS[goal];
      boolean isBetter =
          distance < distances[goal]
              || (distance == distances[goal] && (step < steps[goal] || goal == aim));
      if (isBetter && step < valid) {
        news.add(
            Arrays.asList(
                goal,
                distance,
                step,
                finite(Feedback.LEFT[goal]),
                finite(Feedback.RIGHT[goal]),
                Feedback.TEXTS[goal]));
      }
    }
    StringBuilder kinds = new StringBuilder();
    List<String> texts = new ArrayList<>();
    for (Object result : run.results.subList(0, returned)) {
      kinds.append(result == null ? 'n' : Run.isSubject(result) ? 's' : 'o');
      if (result instanceof String
          && ((String) result).length() <= MAX_TEXT
          && ((String) result).indexOf('@') < 0) {
        texts.add((String) result);
      }
    }
    Object ending = run.ending();
    boolean isWhole = checksContracts && returned == calls.size();
    Object breaches =
        isWhole
            ? Contracts.breaches(run.results, invariants, invariantTypes)
            : Collections.emptyList();
    return Arrays.asList(kinds, ending, news, texts, breaches);
  }

  private static double finite(double value) {
    return Double.isInfinite(value) ? 0 : value;
  }

  /**
   * Goes on past any exception. Each step has its ending, its outcome and the goals that it was the
   * first to meet.
   */
  private Object observe(List<Call> calls) {
    Run run = new Run();
    List<Object> seen = new ArrayList<>();
    for (Call call : calls) {
      Fuel.fillExactly(Run.FUEL);
      run.take(call);
      Object outcome =
          run.thrown != null
              ? Digests.threw(run.thrown)
              : call.isVoid() ? Digests.VOID : Digests.returned(run.latest(), null);
      List<Integer> goals = new ArrayList<>();
      for (int goal : Feedback.NEAR) {
        if (Feedback.DISTANCES[goal] == 0 && Feedback.STEPS[goal] == seen.size()) {
          goals.add(goal);
        }
      }
      seen.add(Arrays.asList(run.ending(), outcome, goals, Run.isSubject(run.latest())));
    }
    return seen;
  }
}
