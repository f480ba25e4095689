package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Searches for crashes and broken contracts, and writes a few proven tests for the gaps. */
@UntrackedTask(because = "it may write into the test sources")
public abstract class GenerateTask extends NewTestsTask {
  /** Called by Gradle. */
  public GenerateTask() {}

  /** The longest search for each class, such as "30s". */
  @Internal
  @Option(option = "budget", description = "The longest search for each class, such as 30s.")
  public abstract Property<String> getBudget();

  /** Instead, the most sequences to try for each class, which makes a run repeatable. */
  @Internal
  @Option(option = "steps", description = "The most sequences to try for each class.")
  public abstract Property<String> getSteps();

  /** Another one gives other tests. */
  @Internal
  @Option(option = "seed", description = "Another one gives other tests.")
  public abstract Property<String> getSeed();

  /** Classes whose static methods each take an object and say whether it is sound. */
  @Internal
  @Option(option = "invariants", description = "A class of your own invariants.")
  public abstract ListProperty<String> getInvariants();

  /** While a class has more tests, short ones of different methods are joined. */
  @Internal
  @Option(option = "max-tests", description = "Above this, a class's short tests are joined.")
  public abstract Property<String> getMaxTests();

  /** Whether to put the passing tests into the test sources too. */
  @Internal
  @Option(option = "apply", description = "Also puts the passing tests into the test sources.")
  public abstract Property<Boolean> getApply();

  @Override
  void execute(Subject subject) throws FirsthandException {
    subject.say("searching; this can take half a minute for each class");
    perform(
        subject,
        "generate",
        new Arguments()
            .option("budget", getBudget().getOrNull())
            .option("steps", getSteps().getOrNull())
            .option("seed", getSeed().getOrNull())
            .each("invariants", getInvariants().get())
            .option("max-tests", getMaxTests().getOrNull())
            .flag("apply", getApply().getOrElse(false)));
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "no tests were generated: " + reason);
  }
}
