package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.guard.Noticing;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Digests;
import dev.firsthand.sequences.Members;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Service;
import dev.firsthand.worker.Watchdog;
import dev.firsthand.worker.Worker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Tries batches of sequences, as {@code src/trials} asks. It chooses none of them. */
public final class Trials implements Service {
  /** For each sequence. */
  private static final long MILLIS = 1000;

  private static final int MAX_TEXT = 80;

  /** The threads that calls leave behind go only with the JVM. */
  private static final int MAX_THREADS = 100;

  private final List<Call> invariants = new ArrayList<>();
  private final List<String> invariantTypes = new ArrayList<>();

  // By goal, what a sequence has to beat to be news.
  private final double[] distances = new double[Feedback.GOALS];
  private final int[] steps = new int[Feedback.GOALS];

  /** By class, why it could not be initialised. */
  private final Map<String, Object> failures = new HashMap<>();

  /** Of the sequence under way, in its batch. */
  private volatile int position;

  public Trials(Message setup) {
    for (Message invariant : setup.messages("invariants")) {
      invariants.add(new Call(invariant.message("call")));
      invariantTypes.add(invariant.text("subject"));
    }
    for (String name : setup.texts("classes")) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException | Error e) {
        failures.put(
            name, tagged("DoesNotLoad", causeAndLine(e.getCause() == null ? e : e.getCause())));
      }
      // Also a class that has caught the refusal is not as it would be in a build.
      String refused = Run.takeRefusal();
      if (refused != null) {
        failures.put(name, tagged("Refused", refused));
      }
    }
    Noticing.turnOn();
  }

  /** With the line of the innermost static initializer that it came through. */
  private static String causeAndLine(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>") && frame.getLineNumber() > 0) {
        return thrown + ", at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return thrown.toString();
  }

  @Override
  public Object serve(Message request) {
    switch (request.text("job")) {
      case "describe":
        return describe(request.text("class"));
      case "search":
        for (Message bar : request.messages("bars")) {
          distances[bar.integer("goal")] = bar.fraction("distance");
          steps[bar.integer("goal")] = bar.integer("step");
        }
        return each(request, this::search);
      case "observe":
        return each(request, (calls, sequence) -> observe(calls));
      case "hunt":
        BitSet mutants = new BitSet();
        request.numbers("mutants").forEach(mutant -> mutants.set(mutant.intValue()));
        return each(
            request, (calls, sequence) -> new Hunt(calls, sequence.integer("core")).among(mutants));
      default:
        throw new IllegalArgumentException(request.text("job"));
    }
  }

  /** Says which call has cost the JVM. */
  @Override
  public Object unfinished() {
    int mutant = Math.max(Hunt.current, 0);
    return tagged("Err", Json.object("position", position, "step", Run.current, "mutant", mutant));
  }

  private Object describe(String name) {
    try {
      return failures.containsKey(name)
          ? tagged("Err", failures.get(name))
          : tagged("Ok", Generics.describe(Members.type(name)));
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      return tagged("Err", tagged("DoesNotLoad", e.toString()));
    }
  }

  private Object each(Message request, BiFunction<List<Call>, Message, Object> work) {
    List<Message> sequences = request.messages("sequences");
    List<Object> answers = new ArrayList<>();
    for (position = 0; position < sequences.size(); position++) {
      Message sequence = sequences.get(position);
      List<Call> calls = Call.readAll(sequence.messages("calls"));
      Watchdog.start(Thread.currentThread(), MILLIS, MILLIS);
      answers.add(work.apply(calls, sequence));
      if (Watchdog.stop() || Thread.activeCount() > MAX_THREADS) {
        Worker.spend();
        return unfinished();
      }
    }
    return tagged("Ok", answers);
  }

  /** The distance to the goal that it is aimed at is always told. */
  private Object search(List<Call> calls, Message sequence) {
    int aim = sequence.has("aim") ? sequence.integer("aim") : -1;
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
        Map<String, Object> approach = Json.object("goal", goal, "distance", distance);
        approach.put("step", step);
        approach.put("left", finite(Feedback.LEFT[goal]));
        approach.put("right", finite(Feedback.RIGHT[goal]));
        approach.put("texts", Feedback.TEXTS[goal]);
        news.add(approach);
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
    boolean isWhole = sequence.flag("checks_contracts") && returned == calls.size();
    Object breaches =
        isWhole
            ? Contracts.breaches(run.results, invariants, invariantTypes)
            : Collections.emptyList();
    return Json.object(
        "kinds", kinds, "ending", ending, "news", news, "texts", texts, "breaches", breaches);
  }

  private static double finite(double value) {
    return Double.isFinite(value) ? value : 0;
  }

  /**
   * Goes on past any exception. Each step has its ending, its outcome and the goals that it was the
   * first to meet.
   */
  private Object observe(List<Call> calls) {
    Run run = new Run();
    List<Object> seen = new ArrayList<>();
    for (Call call : calls) {
      StepBudget.setExactly(Run.FUEL);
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
      Map<String, Object> step = Json.object("ending", run.ending(), "outcome", outcome);
      step.put("goals", goals);
      step.put("is_subject", Run.isSubject(run.latest()));
      seen.add(step);
    }
    return seen;
  }
}
