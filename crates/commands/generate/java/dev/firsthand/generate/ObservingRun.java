package dev.firsthand.generate;

import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Digests;
import dev.firsthand.worker.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a sequence past any exception, and answers with an {@code Observation} of {@code
 * src/execution/results.rs} for each statement.
 */
final class ObservingRun {
  private ObservingRun() {}

  static List<Object> observe(List<Call> calls) {
    Execution execution = new Execution();
    List<Object> observations = new ArrayList<>();
    for (int position = 0; position < calls.size(); position++) {
      Call call = calls.get(position);
      StepBudget.setExactly(Execution.MAX_STEPS);
      execution.execute(call);
      Map<String, Object> observation = Json.object("outcome", outcome(call, execution));
      observation.put("goals", goalsFirstCoveredAt(position));
      observation.put("ending", execution.ending());
      observation.put("is_under_test", ClassUnderTest.isInstance(execution.lastResult()));
      observations.add(observation);
    }
    return observations;
  }

  private static Object outcome(Call call, Execution execution) {
    if (execution.thrown != null) {
      return Digests.threw(execution.thrown);
    }
    return call.isVoid() ? Digests.VOID : Digests.returned(execution.lastResult(), null);
  }

  private static List<Integer> goalsFirstCoveredAt(int position) {
    List<Integer> goals = new ArrayList<>();
    for (int goal : Probes.REACHED) {
      if (Probes.DISTANCES[goal] == 0 && Probes.POSITIONS[goal] == position) {
        goals.add(goal);
      }
    }
    return goals;
  }
}
