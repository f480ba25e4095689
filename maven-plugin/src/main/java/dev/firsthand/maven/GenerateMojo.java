package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Searches for crashes and broken contracts, and writes a few proven tests for the gaps. */
@Mojo(name = "generate", threadSafe = true, requiresDependencyResolution = ResolutionScope.TEST)
public final class GenerateMojo extends NewTestsMojo {
  private static final String[][] WORDS = {{"--apply", "apply"}, {"--class", "classes"}};

  /** The longest search for each class, such as {@code 30s}. */
  @Parameter(property = "firsthand.budget")
  private String budget;

  /** Instead, the most sequences to try for each class, which makes a run repeatable. */
  @Parameter(property = "firsthand.steps")
  private Long steps;

  /** Another one gives other tests. */
  @Parameter(property = "firsthand.seed")
  private Long seed;

  /** Classes whose static methods each take an object and say whether it is sound. */
  @Parameter(property = "firsthand.invariants")
  private List<String> invariants;

  /** While a class has more tests, short ones of different methods are joined. */
  @Parameter(property = "firsthand.testLimit")
  private Integer testLimit;

  /** Also puts the passing tests into the test sources. No file is overwritten. */
  @Parameter(property = "firsthand.apply", defaultValue = "false")
  private boolean apply;

  /** Called by Maven. */
  public GenerateMojo() {}

  @Override
  void perform() throws MojoFailureException {
    perform("searching; this can take half a minute for each class", WORDS);
  }

  @Override
  Arguments arguments() {
    return new Arguments()
        .option("budget", budget)
        .option("steps", steps)
        .option("seed", seed)
        .each("invariants", invariants)
        .option("max-tests", testLimit)
        .flag("apply", apply);
  }
}
