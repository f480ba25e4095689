package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Writes and proves tests for the untested methods that have a tested sibling. */
@UntrackedTask(because = "it may write into the test sources")
public abstract class SuggestTask extends WorkerTask {
  /** Called by Gradle. */
  public SuggestTask() {}

  /** Where the new classes go. */
  @Internal
  @Option(option = "out", description = "The folder for the new classes.")
  public abstract Property<String> getOut();

  /** Whether to put them into the test sources too. */
  @Internal
  @Option(option = "apply", description = "Also puts the new classes into the test sources.")
  public abstract Property<Boolean> getApply();

  /** Whether that goes for the tests that only pin today's behaviour. */
  @Internal
  @Option(option = "include-pinned", description = "With --apply, also the tests that only pin.")
  public abstract Property<Boolean> getIncludePinned();

  @Override
  void execute(Subject subject) throws FirsthandException {
    subject.tally(true).requireComplete();
    Arguments arguments =
        arguments(subject, "suggest")
            .option("out", getOut().getOrNull())
            .flag("apply", getApply().getOrElse(false))
            .flag("include-pinned", getIncludePinned().getOrElse(false));
    subject.say("adapting and proving tests; this can take a few minutes");
    subject.print(subject.runWorkers("suggest", arguments));
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "no tests were written: " + reason);
  }
}
