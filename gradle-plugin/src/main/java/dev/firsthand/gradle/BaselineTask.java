package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Writes the gaps that the tests of this build leave, so that only new ones fail a rule. */
@UntrackedTask(because = "its file belongs to the user")
public abstract class BaselineTask extends FirsthandTask {
  /** Called by Gradle. */
  public BaselineTask() {}

  /** Whether only to take out the gaps that have been closed. */
  @Internal
  @Option(option = "prune", description = "Only takes out the gaps that have been closed.")
  public abstract Property<Boolean> getPrune();

  @Override
  void execute(Subject subject) throws FirsthandException {
    Tally tally = subject.tally(true);
    if (!subject.hasCode() && tally.partial == null) {
      subject.say("no baseline, as there is no code");
      return;
    }
    tally.requireComplete();
    Arguments arguments =
        new Arguments()
            .option("baseline", subject.leader.baseline)
            .flag("prune", getPrune().getOrElse(false));
    subject.print(subject.analyse("baseline", arguments));
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "no baseline: " + reason);
  }
}
