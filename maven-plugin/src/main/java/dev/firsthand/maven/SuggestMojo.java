package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes and proves tests for the untested methods that have a tested sibling. */
@Mojo(name = "suggest", threadSafe = true)
public final class SuggestMojo extends AnalysisMojo {
  private static final String[][] WORDS = {
    {"--apply", "apply"}, {"--include-pinned", "includePinned"}
  };

  /** Writes tests only for these classes, such as {@code shop.*Card}. */
  @Parameter(property = "firsthand.classes")
  private List<String> classes;

  /** Where the new classes go; by default {@code suggested-tests} in the output directory. */
  @Parameter(property = "firsthand.out")
  private File out;

  /** Also puts them into the test sources. No file is overwritten. */
  @Parameter(property = "firsthand.apply", defaultValue = "false")
  private boolean apply;

  /** With {@code apply}, also the tests that only pin today's behaviour. */
  @Parameter(property = "firsthand.includePinned", defaultValue = "false")
  private boolean includePinned;

  /** The seconds that one test may take. */
  @Parameter(property = "firsthand.timeout")
  private Integer timeout;

  /** Called by Maven. */
  public SuggestMojo() {}

  @Override
  void perform() throws MojoFailureException {
    unlessSkipped(this::suggest);
  }

  private void suggest() throws MojoFailureException {
    try {
      requireData();
      Arguments arguments =
          new Arguments()
              .each("class", classes)
              .option("out", placed(out))
              .flag("apply", apply)
              .flag("include-pinned", includePinned)
              .option("timeout", timeout)
              .option("json", reportFolder().resolve("suggest.json"));
      say("adapting and proving tests; this can take a few minutes");
      print(inMavensWords(runWorkers("suggest", arguments), WORDS));
    } catch (FirsthandException e) {
      throw new MojoFailureException("Firsthand: no tests were written: " + e.getMessage());
    }
  }
}
