package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Draws the state machines of classes from their tests, with the transitions that none tries. */
@UntrackedTask(because = "it may write into the test sources")
public abstract class StatesTask extends WorkerTask {
  /** Called by Gradle. */
  public StatesTask() {}

  /** Where the pictures and tests go. */
  @Internal
  @Option(option = "out", description = "The folder for the pictures and tests.")
  public abstract Property<String> getOut();

  /** A machine by the results of these methods. */
  @Internal
  @Option(option = "observers", description = "A machine by the results of these methods.")
  public abstract ListProperty<String> getObservers();

  /** A machine by the branches that these methods take. */
  @Internal
  @Option(option = "branches", description = "A machine by the branches that these methods take.")
  public abstract ListProperty<String> getBranches();

  /** A machine by these fields. */
  @Internal
  @Option(option = "fields", description = "A machine by these fields.")
  public abstract ListProperty<String> getFields();

  /** Counts only the conditionals that read one of these fields. */
  @Internal
  @Option(
      option = "branch-fields",
      description = "Counts only the conditionals that read one of these fields.")
  public abstract ListProperty<String> getBranchFields();

  /** Shows only these methods as transitions. */
  @Internal
  @Option(option = "methods", description = "Shows only these methods as transitions.")
  public abstract ListProperty<String> getMethods();

  /** Clocks, counters and caches that are no part of any state. */
  @Internal
  @Option(
      option = "ignore-field",
      description = "Clocks, counters and caches that are no part of any state.")
  public abstract ListProperty<String> getIgnoreFields();

  /** Puts no values into buckets. */
  @Internal
  @Option(option = "exact", description = "Puts no values into buckets.")
  public abstract Property<Boolean> getExact();

  /** Tells what a field refers to by its values too. */
  @Internal
  @Option(option = "keep-values", description = "Tells what a field refers to by its values too.")
  public abstract Property<Boolean> getKeepValues();

  /** Shows only what the tests do. */
  @Internal
  @Option(option = "no-generate", description = "Shows only what the tests do.")
  public abstract Property<Boolean> getNoGenerate();

  /** Also puts the new tests into the test sources. */
  @Internal
  @Option(option = "apply", description = "Also puts the new tests into the test sources.")
  public abstract Property<Boolean> getApply();

  /** The calls to try on copies, for each class. */
  @Internal
  @Option(option = "budget", description = "The calls to try on copies, for each class.")
  public abstract Property<String> getBudget();

  /** The seconds for those calls. */
  @Internal
  @Option(option = "time-limit", description = "The seconds for those calls.")
  public abstract Property<String> getTimeLimit();

  /** The most states of one machine. */
  @Internal
  @Option(option = "max-states", description = "The most states of one machine.")
  public abstract Property<String> getMaxStates();

  /** The most machines of one class. */
  @Internal
  @Option(option = "max-machines", description = "The most machines of one class.")
  public abstract Property<String> getMaxMachines();

  /** The most new tests for one class. */
  @Internal
  @Option(option = "max-tests", description = "The most new tests for one class.")
  public abstract Property<String> getMaxTests();

  @Override
  void execute(Subject subject) throws FirsthandException {
    subject.tally(true).requireComplete();
    Module leader = subject.leader;
    Arguments arguments =
        arguments(subject, "states")
            .option("out", getOut().getOrNull())
            .each("observers", getObservers().get())
            .each("branches", getBranches().get())
            .each("fields", getFields().get())
            .each("branch-fields", getBranchFields().get())
            .each("methods", getMethods().get())
            .each("ignore-field", getIgnoreFields().get())
            .flag("exact", getExact().getOrElse(false))
            .flag("keep-values", getKeepValues().getOrElse(false))
            .flag("no-generate", getNoGenerate().getOrElse(false))
            .flag("apply", getApply().getOrElse(false))
            .option("budget", getBudget().getOrNull())
            .option("time-limit", getTimeLimit().getOrNull())
            .option("max-states", getMaxStates().getOrNull())
            .option("max-machines", getMaxMachines().getOrNull())
            .option("max-tests", getMaxTests().getOrNull())
            .option("html", leader.settings.skipHtml ? null : leader.html);
    subject.say("drawing state machines; this can take a minute for each class");
    subject.print(subject.runWorkers("states", arguments));
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "no machines were drawn: " + reason);
  }
}
