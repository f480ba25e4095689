package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.guard.Noticing;
import dev.firsthand.sequences.Call;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Service;
import dev.firsthand.worker.Watchdog;
import dev.firsthand.worker.Worker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Runs batches of sequences, as {@code src/execution/jvm.rs} asks. Each kind of job has a class of
 * its own; this one hands the sequences out and keeps their time.
 */
public final class SequenceService implements Service {
  private static final long MILLIS_FOR_A_SEQUENCE = 1000;

  /** The threads that calls leave behind go only with the JVM. */
  private static final int MAX_THREADS = 100;

  private final ClassLoading classes = new ClassLoading();
  private final FitnessRun fitnessRun;

  /** The position in its batch of the sequence under way. */
  private volatile int currentSequence;

  /** What is done with each sequence of a batch. */
  private interface Job {
    Object run(List<Call> calls, Message sequence);
  }

  public SequenceService(Message setup) {
    fitnessRun = new FitnessRun(Invariant.readAll(setup.messages("invariants")));
    for (String name : setup.texts("classes")) {
      classes.initialize(name);
    }
    Noticing.turnOn();
  }

  @Override
  public Object serve(Message request) {
    String job = request.text("job");
    switch (job) {
      case "describe":
        return classes.describe(request.text("class"));
      case "measure":
        fitnessRun.setThresholds(request.messages("thresholds"));
        return runBatch(request, fitnessRun::measure);
      case "observe":
        return runBatch(request, (calls, sequence) -> ObservingRun.observe(calls));
      case "run_mutants":
        return runMutants(request);
      default:
        throw new IllegalArgumentException(job);
    }
  }

  /** Says which call has cost the JVM. */
  @Override
  public Object unfinished() {
    int statement = Execution.currentStatement;
    int mutant = MutantRun.currentMutant;
    return tagged(
        "Err", Json.object("sequence", currentSequence, "statement", statement, "mutant", mutant));
  }

  private Object runMutants(Message request) {
    BitSet mutants = new BitSet();
    for (Long mutant : request.numbers("mutants")) {
      mutants.set(mutant.intValue());
    }
    return runBatch(
        request,
        (calls, sequence) -> new MutantRun(calls, sequence.integer("core_length")).among(mutants));
  }

  private Object runBatch(Message request, Job job) {
    List<Message> sequences = request.messages("sequences");
    List<Object> answers = new ArrayList<>();
    for (currentSequence = 0; currentSequence < sequences.size(); currentSequence++) {
      Message sequence = sequences.get(currentSequence);
      List<Call> calls = Call.readAll(sequence.messages("calls"));
      Watchdog.start(Thread.currentThread(), MILLIS_FOR_A_SEQUENCE, MILLIS_FOR_A_SEQUENCE);
      answers.add(job.run(calls, sequence));
      boolean tookTooLong = Watchdog.stop();
      if (tookTooLong || Thread.activeCount() > MAX_THREADS) {
        Worker.spend();
        return unfinished();
      }
    }
    return tagged("Ok", answers);
  }
}
