package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs test suites on the same code, and shows what each covers and kills that no other does. */
@UntrackedTask(because = "what it prints is its result")
public abstract class CompareTask extends NewTestsTask {
  /** Called by Gradle. */
  public CompareTask() {}

  /** Each is "NAME=DIR", with a folder of test sources or classes. */
  @Internal
  @Option(option = "suite", description = "NAME=DIR, with a folder of test sources or classes.")
  public abstract ListProperty<String> getSuites();

  /** The name of the suite whose few tests that add to the others are written. */
  @Internal
  @Option(option = "keep", description = "Writes the tests of this suite that add to the others.")
  public abstract Property<String> getKeep();

  /** How often each test is run, to tell those that fail or flake. */
  @Internal
  @Option(option = "runs", description = "How often each test is run.")
  public abstract Property<String> getRuns();

  @Override
  void execute(Subject subject) throws FirsthandException {
    subject.say("running the suites and their mutants; this can take a few minutes");
    File data = subject.leader.data;
    perform(
        subject,
        "compare",
        new Arguments()
            .each("suite", getSuites().get())
            .option("keep", getKeep().getOrNull())
            .option("runs", getRuns().getOrNull())
            .option("html", new File(data, "compare.html"))
            .option("csv", new File(data, "compare.csv")));
  }

  @Override
  void giveUp(Subject subject, String reason) {
    super.giveUp(subject, "the suites were not compared: " + reason);
  }
}
