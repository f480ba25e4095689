package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.VerificationException;
import org.gradle.api.tasks.options.Option;

/** Changes the code in small ways, and shows the changes that no test notices. */
@UntrackedTask(because = "its history decides which mutants need to run again")
public abstract class MutateTask extends WorkerTask {
  /** Called by Gradle. */
  public MutateTask() {}

  /** Fails this task unless the tests detect this share of the mutants, as "80%" or "0.8". */
  @Internal
  @Option(option = "min-mutation-score", description = "The least share of detected mutants.")
  public abstract Property<String> getMinMutationScore();

  /** Folders of verdicts besides the one in the build folder. The first is written to. */
  @Internal
  @Option(option = "history", description = "A folder of verdicts; the first is written to.")
  public abstract ListProperty<String> getHistory();

  /** Whether to run every mutant, whatever the history says. */
  @Internal
  @Option(option = "fresh", description = "Runs every mutant, whatever the history says.")
  public abstract Property<Boolean> getFresh();

  /** The one part of the mutants to run, such as "2/4". */
  @Internal
  @Option(option = "shard", description = "Runs only one part of the mutants, such as 2/4.")
  public abstract Property<String> getShard();

  /** Whether to run nothing, but report what the shards have found. */
  @Internal
  @Option(option = "merge", description = "Runs nothing, but reports what the shards have found.")
  public abstract Property<Boolean> getMerge();

  /** How many JVMs to run at once. */
  @Internal
  @Option(option = "threads", description = "How many JVMs to run at once.")
  public abstract Property<String> getThreads();

  /** A file for the mutation-testing-report-schema. */
  @Internal
  @Option(option = "stryker", description = "Also writes this file for Stryker's viewer.")
  public abstract Property<String> getStryker();

  @Override
  void execute(Subject subject) throws FirsthandException {
    subject.tally(true).requireComplete();
    Module leader = subject.leader;
    String minimum = getShard().isPresent() ? null : getMinMutationScore().getOrNull();
    Arguments arguments =
        leader
            .settings
            .extent()
            .and(arguments(subject, "mutate"))
            .option("min-mutation-score", minimum)
            .each("history", getHistory().get())
            .flag("fresh", getFresh().getOrElse(false))
            .option("shard", getShard().getOrNull())
            .flag("merge", getMerge().getOrElse(false))
            .option("threads", getThreads().getOrNull())
            .option("stryker", getStryker().getOrNull())
            .option("html", leader.settings.skipHtml ? null : leader.html);
    subject.say("running mutants; this can take a few minutes");
    Output output = subject.runWorkers("mutate", arguments);
    if (output.exitCode == 1) {
      subject.relayWarnings(output);
      throw new VerificationException(Subject.asOne(output.out));
    }
    subject.print(output);
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "the mutants were not judged: " + reason);
  }
}
