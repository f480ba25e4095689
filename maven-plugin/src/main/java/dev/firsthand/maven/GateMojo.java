package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import dev.firsthand.maven.ModuleState.Progress;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** The rules, and whether a build is one that they can judge. The command line judges. */
abstract class GateMojo extends FirsthandMojo {
  /** The least share of lines that ran, as {@code 80%} or {@code 0.8}. */
  @Parameter(property = "firsthand.minLineCoverage")
  private String minLineCoverage;

  /** The least share of branches that ran. */
  @Parameter(property = "firsthand.minBranchCoverage")
  private String minBranchCoverage;

  /** The least share of direct lines among the direct and indirect ones. */
  @Parameter(property = "firsthand.minDirectRatio")
  private String minDirectRatio;

  /** The least share of direct lines in the public API. */
  @Parameter(property = "firsthand.minDirectApiCoverage")
  private String minDirectApiCoverage;

  /** The most public methods that run, but that no test calls. */
  @Parameter(property = "firsthand.maxIndirectMethods")
  private String maxIndirectMethods;

  /** The most untested methods that have a tested sibling. */
  @Parameter(property = "firsthand.maxSiblingCandidates")
  private String maxSiblingCandidates;

  /** Rules as JaCoCo's plugin takes them. */
  @Parameter private List<Rule> rules;

  /** The gaps that fail no rule. By default {@code firsthand-baseline.txt}, if there is one. */
  @Parameter(property = "firsthand.baseline")
  private File baseline;

  /** Whether a broken rule fails the build. If not, it is a warning. */
  @Parameter(property = "firsthand.haltOnFailure", defaultValue = "true")
  private boolean haltOnFailure;

  boolean hasRules() {
    return baseline != null || !rules().isEmpty();
  }

  Arguments rules() {
    Arguments arguments =
        new Arguments()
            .option("min-line-coverage", minLineCoverage)
            .option("min-branch-coverage", minBranchCoverage)
            .option("min-direct-ratio", minDirectRatio)
            .option("min-direct-api-coverage", minDirectApiCoverage)
            .option("max-indirect-methods", maxIndirectMethods)
            .option("max-sibling-candidates", maxSiblingCandidates);
    if (rules != null) {
      rules.forEach(rule -> arguments.each("rule", (rule == null ? new Rule() : rule).texts()));
    }
    return arguments;
  }

  Path baselineFile() {
    return baseline == null ? baseDirectory().resolve("firsthand-baseline.txt") : baseline.toPath();
  }

  /**
   * Checks the rules, unless this build has done so.
   *
   * @param asked whether the command line asks for it; if not, a build that leaves tests out passes
   */
  void enforce(boolean asked) throws MojoFailureException {
    Path file = baselineFile();
    Arguments arguments =
        rules()
            .option("baseline", baseline != null || Files.exists(file) ? file : null)
            .option("changed-since", changedSince);
    String question = arguments + " " + selection() + " " + haltOnFailure;
    if (!asked && isLetOff() || !state().decided.add(question)) {
      return;
    }
    if (isEmpty()) {
      say("no rules to check, as there is no code");
      return;
    }
    Path json = data().resolve(CHECK_FILE);
    json.toFile().delete();
    try {
      requireCompleteData();
      arguments
          .option("json", json)
          .option("top", top)
          .option("bundle", project.getArtifactId())
          // Rules that modules inherit need not concern each of them.
          .flag("allow-unmatched", !wholeBuild && WholeBuild.hasLocalParent(project));
      Output output = run("check", inputs(foundJacocoFiles()).and(arguments));
      if (output.exitCode == 1 && !output.out.isEmpty()) {
        output.err.forEach(getLog()::warn);
        fail(String.join("\n", output.out).replaceFirst("^Firsthand: ", "") + "\n");
      } else {
        print(output);
      }
    } catch (FirsthandException e) {
      fail("the rules cannot be checked: " + e.getMessage());
    }
  }

  /** Says why, unless the record goal has. */
  private boolean isLetOff() {
    if (anyModule(state -> state.partial != null)) {
      if (state().progress() == Progress.ABSENT || whole != null) {
        sayOnceForAll("rules not evaluated, as not all tests ran");
      }
    } else if (anyModule(state -> state.fault != null)) {
      return false;
    } else if (anyModule(state -> state.awaitsIntegrationTests)) {
      sayOnceForAll("rules not evaluated; they wait for the integration tests of `mvn verify`");
    } else if (anyModule(state -> state.skippedByPom) && !anyModule(state -> state.recorded)) {
      sayOnceForAll("rules not evaluated, as the POM skips the tests");
    } else {
      return false;
    }
    return true;
  }

  private void sayOnceForAll(String message) {
    if (state().decided.add(message)) {
      say(message);
    }
  }

  /** Refuses data that lacks tests which the project has. */
  void requireCompleteData() throws FirsthandException {
    for (FirsthandMojo module : modules()) {
      String where = whole == null ? "" : "in " + module.project.getArtifactId() + ", ";
      ModuleState state = module.state();
      Owner.check(module.data(), module.baseDirectory());
      String earlier = module.runs().whyPartial();
      if (state.fault != null) {
        throw new FirsthandException(where + state.fault);
      } else if (state.partial != null) {
        throw new FirsthandException(where + state.partial + "; run all tests");
      } else if (earlier != null) {
        throw new FirsthandException(
            where + "the latest tests were not recorded (" + earlier + "); run all tests");
      }
    }
    boolean recording = state().progress() != Progress.ABSENT;
    if (recording && !anyModule(state -> state.recorded)) {
      throw new FirsthandException(
          "this build ran no tests; add some, set firsthand.skip for this module, or set wholeBuild"
              + " if other modules test it");
    } else if (!hasData()) {
      String record = goal("record");
      throw new FirsthandException("nothing is recorded; run `mvn " + record + " test`");
    }
  }

  private void fail(String message) throws MojoFailureException {
    if (haltOnFailure) {
      throw new MojoFailureException("Firsthand: " + message);
    }
    for (String line : ("Firsthand: " + message).split("\n")) {
      getLog().warn(line);
    }
  }
}
