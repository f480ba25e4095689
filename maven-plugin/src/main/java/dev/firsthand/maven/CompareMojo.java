package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Runs test suites on the same code, and shows what each covers and kills that no other does. */
@Mojo(name = "compare", threadSafe = true, requiresDependencyResolution = ResolutionScope.TEST)
public final class CompareMojo extends NewTestsMojo {
  /** Each is {@code NAME=DIR}, with a folder of test sources or classes. */
  @Parameter(property = "firsthand.suites", required = true)
  private List<String> suites;

  /** Writes the few tests of the suite of this name that add to the others. */
  @Parameter(property = "firsthand.keep")
  private String keep;

  /** How often each test is run, to tell those that fail or flake. */
  @Parameter(property = "firsthand.runs")
  private Integer runs;

  /** Called by Maven. */
  public CompareMojo() {}

  @Override
  void perform() throws MojoFailureException {
    perform(
        "running the suites and their mutants; this can take a few minutes",
        new String[] {"--keep NAME", "keep=NAME"});
  }

  @Override
  boolean writesTests() {
    return keep != null;
  }

  @Override
  Arguments arguments() {
    Arguments arguments = new Arguments();
    for (String suite : suites) {
      String[] parts = suite.split("=", 2);
      arguments.option(
          "suite",
          parts.length < 2
              ? suite
              : parts[0] + "=" + placed(baseDirectory().resolve(parts[1].trim()).toFile()));
    }
    return arguments
        .option("keep", keep)
        .option("runs", runs)
        .option("html", reportFolder().resolve("compare.html"))
        .option("csv", reportFolder().resolve("compare.csv"));
  }
}
