package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.Jvm;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that brings tests of its own, and so also works in a module that has none. */
abstract class NewTestsMojo extends AnalysisMojo {
  /** Only these classes, such as {@code shop.*Card}. */
  @Parameter(property = "firsthand.classes")
  private List<String> classes;

  /** Where the new test classes go; by default a folder in the output directory. */
  @Parameter(property = "firsthand.out")
  private File out;

  /** How many classes to search, or JVMs to run, at once; by default one for each core. */
  @Parameter(property = "firsthand.threads")
  private Integer threads;

  /** The seconds that one test may take. */
  @Parameter(property = "firsthand.timeout")
  private Integer timeout;

  /** The command's own options. */
  abstract Arguments arguments();

  /** If not, {@code out} may be meant for another goal. */
  boolean writesTests() {
    return true;
  }

  /** Runs the command that the goal is named for. */
  void perform(String whatTakesLong, String[]... words) throws MojoFailureException {
    unlessSkipped(
        () -> {
          try {
            say(whatTakesLong);
            print(inMavensWords(output(execution.getGoal()), words));
          } catch (FirsthandException e) {
            throw new MojoFailureException(
                "Firsthand: " + execution.getGoal() + " failed: " + e.getMessage());
          }
        });
  }

  private Output output(String command) throws FirsthandException {
    Arguments arguments =
        arguments()
            .each("class", classes)
            .option("out", writesTests() ? placed(out) : null)
            .option("threads", threads)
            .option("timeout", timeout)
            .option("json", reportFolder().resolve(command + ".json"));
    boolean isRecorded = hasShards();
    for (FirsthandMojo module : modules()) {
      isRecorded |= !module.runs().isEmpty();
      if (module.runs().isEmpty() && module.hasCode() && !hasShards()) {
        arguments.option("data", describe(module));
      }
    }
    return isRecorded ? runWorkers(command, arguments) : run(command, selection().and(arguments));
  }

  /** The data folder lies apart from the module's runs, so that no report takes it for one. */
  private Path describe(FirsthandMojo module) throws FirsthandException {
    if (!Folders.holdsCode(module.classes())) {
      throw new FirsthandException(
          "nothing is compiled; run `mvn test " + goal(execution.getGoal()) + "`");
    }
    Path data = module.data().resolve("untested");
    Sources sources = new Sources(module.project);
    try {
      Arguments arguments =
          new Arguments()
              .option("data", data)
              .option("root", Reactor.root(session))
              .option("classes", module.classes())
              .option("test-classes", module.project.getBuild().getTestOutputDirectory())
              .each("sources", sources.main())
              .option("test-sources", module.project.getBuild().getTestSourceDirectory())
              .each("classpath", module.project.getTestClasspathElements())
              .option("working-dir", module.baseDirectory())
              .option("release", sources.release())
              .option("encoding", sources.encoding());
      firsthand(Jvm.current()).prepare(module.baseDirectory(), arguments, getLog()::warn);
    } catch (DependencyResolutionRequiredException e) {
      throw new FirsthandException(
          "cannot resolve the dependencies of " + module.project.getArtifactId(), e);
    }
    return data;
  }
}
