package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import java.io.File;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** A task whose command runs tests in JVMs of its own. */
@UntrackedTask(because = "what it prints is its result")
public abstract class WorkerTask extends FirsthandTask {
  WorkerTask() {}

  /** The classes to work on. Without any, the command chooses. */
  @Internal
  @Option(option = "class", description = "Works only on these classes.")
  public abstract ListProperty<String> getClasses();

  /** The seconds that one test may take. */
  @Internal
  @Option(option = "test-timeout", description = "The seconds that one test may take.")
  public abstract Property<String> getTestTimeout();

  /** The options that all these commands have. */
  final Arguments arguments(Subject subject, String command) {
    return new Arguments()
        .each("class", getClasses().get())
        .option("timeout", getTestTimeout().getOrNull())
        .option("json", new File(subject.leader.data, command + ".json"));
  }
}
