package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Changes the code in small ways, and shows the changes that no test notices. */
@Mojo(name = "mutate", threadSafe = true)
public final class MutateMojo extends ReportingMojo {
  /** Mutates only these classes, such as {@code shop.*Card}. */
  @Parameter(property = "firsthand.classes")
  private List<String> classes;

  /** Fails this goal unless the tests detect this share of the mutants, as 80% or 0.8. */
  @Parameter(property = "firsthand.minMutationScore")
  private String minMutationScore;

  /** Folders of verdicts besides the one in the output directory. The first is written to. */
  @Parameter(property = "firsthand.history")
  private List<File> history;

  /** Runs every mutant, whatever the history says. */
  @Parameter(property = "firsthand.fresh", defaultValue = "false")
  private boolean fresh;

  /** Runs only one part of the mutants, such as {@code 2/4}. */
  @Parameter(property = "firsthand.mutationShard")
  private String mutationShard;

  /** Runs nothing, but reports what the shards have found. */
  @Parameter(property = "firsthand.merge", defaultValue = "false")
  private boolean merge;

  /** How many JVMs to run at once; by default one for each core. */
  @Parameter(property = "firsthand.threads")
  private Integer threads;

  /** The seconds that a test may wait, beyond ten times what it usually takes. */
  @Parameter(property = "firsthand.timeout")
  private Integer timeout;

  /** Also writes the mutation-testing-report-schema, for Stryker's viewer and dashboard. */
  @Parameter(property = "firsthand.stryker")
  private File stryker;

  /** Called by Maven. */
  public MutateMojo() {}

  @Override
  void perform() throws MojoFailureException {
    unlessSkipped(this::mutate);
  }

  private void mutate() throws MojoFailureException {
    try {
      requireData();
      Arguments arguments =
          extent()
              .each("class", classes)
              .option("min-mutation-score", mutationShard == null ? minMutationScore : null)
              .each("history", placed(history))
              .flag("fresh", fresh)
              .option("shard", mutationShard)
              .flag("merge", merge)
              .option("threads", threads)
              .option("timeout", timeout)
              .option("stryker", placed(stryker))
              .option("html", pages())
              .option("json", reportFolder().resolve("mutate.json"));
      say("running mutants; this can take a few minutes");
      Output output = runWorkers("mutate", arguments);
      if (output.exitCode == 1) {
        output.err.forEach(getLog()::warn);
        output.out.forEach(getLog()::info);
        throw new MojoFailureException("Firsthand: minMutationScore is not met; see above");
      }
      print(output);
    } catch (FirsthandException e) {
      throw new MojoFailureException("Firsthand: the mutants were not judged: " + e.getMessage());
    }
  }
}
