package dev.firsthand.generate;

import dev.firsthand.sequences.Call;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Runs a sequence for the search, and answers with {@code Feedback} of {@code
 * src/execution/results.rs}. To keep that small, it has only the goals that the sequence is good
 * for.
 */
final class FitnessRun {
  private static final int MAX_TEXT = 80;
  private static final int NO_GOAL = -1;

  private final List<Invariant> invariants;

  // By goal, what a sequence has to beat. Nothing beats the zeros that they start with.
  private final double[] thresholdDistances = new double[Probes.GOALS];
  private final int[] thresholdPositions = new int[Probes.GOALS];

  FitnessRun(List<Invariant> invariants) {
    this.invariants = invariants;
  }

  void setThresholds(List<Message> thresholds) {
    for (Message threshold : thresholds) {
      int goal = threshold.integer("goal");
      thresholdDistances[goal] = threshold.fraction("distance");
      thresholdPositions[goal] = threshold.integer("position");
    }
  }

  Object measure(List<Call> calls, Message sequence) {
    Execution execution = new Execution();
    int returned = execution.executeWhileReturning(calls);
    // A statement that throws may still cover something.
    int usable = execution.hasFlaw() ? returned : execution.results.size();
    int targetGoal = sequence.has("target_goal") ? sequence.integer("target_goal") : NO_GOAL;
    List<Object> results = execution.results.subList(0, returned);

    Map<String, Object> feedback = Json.object("fitness", improvements(usable, targetGoal));
    feedback.put("result_kinds", kindsOf(results));
    feedback.put("texts", textsAmong(results));
    feedback.put("ending", execution.ending());
    if (sequence.flag("checks_contracts") && returned == calls.size()) {
      feedback.put("violations", Contracts.violations(results, invariants));
    } else {
      feedback.put("violations", Collections.emptyList());
    }
    return feedback;
  }

  /** Only the first {@code usable} statements count. */
  private List<Object> improvements(int usable, int targetGoal) {
    List<Object> improvements = new ArrayList<>();
    for (int goal : Probes.REACHED) {
      if (Probes.POSITIONS[goal] < usable && beatsThreshold(goal, goal == targetGoal)) {
        improvements.add(fitness(goal));
      }
    }
    return improvements;
  }

  private boolean beatsThreshold(int goal, boolean isTarget) {
    double distance = Probes.DISTANCES[goal];
    if (distance != thresholdDistances[goal]) {
      return distance < thresholdDistances[goal];
    }
    return isTarget || Probes.POSITIONS[goal] < thresholdPositions[goal];
  }

  private static Object fitness(int goal) {
    Map<String, Object> fitness = Json.object("goal", goal, "distance", Probes.DISTANCES[goal]);
    fitness.put("position", Probes.POSITIONS[goal]);
    fitness.put("left", finite(Probes.LEFT[goal]));
    fitness.put("right", finite(Probes.RIGHT[goal]));
    fitness.put("texts", Probes.TEXTS[goal]);
    return fitness;
  }

  /** JSON has no other numbers. */
  private static double finite(double value) {
    return Double.isFinite(value) ? value : 0;
  }

  private static String kindsOf(List<Object> results) {
    StringBuilder kinds = new StringBuilder();
    for (Object result : results) {
      if (result == null) {
        kinds.append('n');
      } else {
        kinds.append(ClassUnderTest.isInstance(result) ? 't' : 'o');
      }
    }
    return kinds.toString();
  }

  /** The short ones. One with an {@code @} may hold an identity hash, which no run repeats. */
  private static List<String> textsAmong(List<Object> results) {
    List<String> texts = new ArrayList<>();
    for (Object result : results) {
      if (result instanceof String) {
        String text = (String) result;
        if (text.length() <= MAX_TEXT && text.indexOf('@') < 0) {
          texts.add(text);
        }
      }
    }
    return texts;
  }
}
