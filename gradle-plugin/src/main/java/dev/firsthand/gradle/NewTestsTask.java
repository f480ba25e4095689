package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.util.Collections;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** A task that brings tests of its own, and so also works in a project that has none. */
@UntrackedTask(because = "it may write into the test sources")
public abstract class NewTestsTask extends WorkerTask {
  NewTestsTask() {}

  /** Where the new test classes go. */
  @Internal
  @Option(option = "out", description = "The folder for the new test classes.")
  public abstract Property<String> getOut();

  /** How many classes or JVMs to work on at once. */
  @Internal
  @Option(option = "threads", description = "How many classes or JVMs to work on at once.")
  public abstract Property<String> getThreads();

  /** What the project's tests would run on. */
  @Internal
  protected abstract ConfigurableFileCollection getTestClassPath();

  final void perform(Subject subject, String command, Arguments own) throws FirsthandException {
    Arguments arguments =
        arguments(subject, command)
            .option("out", getOut().getOrNull())
            .option("threads", getThreads().getOrNull())
            .and(own);
    Tally tally = subject.tally(true);
    Module leader = subject.leader;
    boolean hasTests =
        subject.members.stream()
            .flatMap(it -> it.testCode.stream())
            .anyMatch(Module.Code::isWritten);
    if (hasTests || subject.hasShards() || !leader.application.isCompiled()) {
      tally.requireComplete();
      subject.print(subject.runWorkers(command, arguments));
    } else {
      Arguments selection = leader.settings.selection(Collections.singletonList(leader.settings));
      subject.print(
          subject.run(command, selection.option("data", describe(subject)).and(arguments)));
    }
  }

  /** The data folder lies apart from the project's runs, so that no report takes it for one. */
  private File describe(Subject subject) throws FirsthandException {
    Module leader = subject.leader;
    Module.TestTask test = leader.tests.get("test");
    if (test == null) {
      throw new FirsthandException(
          leader.path + " has no enabled task `test`, whose class path new tests would have");
    }
    File data = new File(leader.data, "untested");
    File java = new File(leader.directory, "src/test/java");
    subject.prepare(
        getJava().map(File::new).getOrNull(),
        new Arguments()
            .option("data", data)
            .option("root", leader.directory)
            .each("classes", leader.application.existingClasses())
            .each("test-classes", test.code.classes)
            .each("sources", leader.application.existingSources())
            .each(
                "test-sources",
                test.code.sources.contains(java) ? Collections.singleton(java) : test.code.sources)
            .each("classpath", getTestClassPath().getFiles())
            .option("release", test.release)
            .option("encoding", test.encoding));
    return data;
  }

  /** The {@code java} that they would run on. */
  @Internal
  protected abstract Property<String> getJava();
}
