package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import dev.firsthand.launcher.Runs;
import dev.firsthand.launcher.Verdict;
import dev.firsthand.maven.ModuleState.Progress;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** The rules, and whether a build is one that they can judge. The command line judges. */
abstract class GateMojo extends ReportingMojo {
  static final String NOT_EVALUATED = "rules not evaluated";

  private static final String BASELINE = "firsthand-baseline.txt";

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

  /** Whether this execution has rules in any module. */
  boolean hasAnyRules() {
    return peers(GateMojo.class).stream().anyMatch(GateMojo::hasRules);
  }

  Path baselineFile() {
    return placed(baseline == null ? new File(project.getBasedir(), BASELINE) : baseline);
  }

  /**
   * Prints the report if it is due, and checks the rules unless this build has done so. A module
   * whose rules are not those of the whole build is held to them on its own classes.
   *
   * @param asked whether the command line asks for it; if not, a build that leaves tests out passes
   */
  void judge(boolean asked) throws MojoFailureException {
    if (!hasAnyRules() || !asked && whyLetOff() != null) {
      reportIfDue();
      if (hasAnyRules() && decided().add(NOT_EVALUATED)) {
        say(NOT_EVALUATED + whyLetOff());
      }
      return;
    }
    List<String> failures = new ArrayList<>();
    boolean forAll = speaksForAll(GateMojo.class, gate -> gate.rules().toString());
    if (forAll && hasRules()) {
      enforce(false, failures);
    }
    reportIfDue();
    for (GateMojo peer : peers(GateMojo.class)) {
      boolean shared = forAll && hasRules() && peer.rules().toString().equals(rules().toString());
      if (!shared && peer.hasRules() && !peer.isPom() && peer.hasCode()) {
        peer.enforce(true, failures);
      }
    }
    if (!failures.isEmpty()) {
      throw new MojoFailureException(String.join("\n", failures));
    }
  }

  /** The sets of rules that this build has checked, and whether it has said why it checks none. */
  Set<String> decided() {
    return whole == null ? state().decided : whole.decided;
  }

  private void enforce(boolean ownClasses, List<String> failures) {
    Path file = baselineFile();
    MavenProject bundle = whole == null || ownClasses ? project : whole.top();
    Arguments arguments =
        rules()
            .option("baseline", baseline != null || Files.exists(file) ? file : null)
            .option("only-classes", ownClasses ? classes() : null)
            .option("bundle", bundle.getArtifactId())
            // Rules that modules inherit need not concern each of them.
            .flag(
                "allow-unmatched", ownClasses || whole == null && Reactor.hasLocalParent(project));
    if (!decided().add(arguments + " " + selection() + " " + changedSince + " " + haltOnFailure)) {
      return;
    }
    Path json = (ownClasses ? data() : reportFolder()).resolve(CHECK_FILE);
    json.toFile().delete();
    try {
      requireCompleteData();
      if (isEmpty()) {
        say("no rules to check, as there is no code");
        return;
      }
      Verdict verdict = check(arguments.option("json", json), ownClasses);
      verdict.report.forEach(getLog()::info);
      if (verdict.passed) {
        verdict.lines.forEach(getLog()::info);
      } else {
        fail(String.join("\n", verdict.lines) + "\n", failures);
      }
    } catch (FirsthandException e) {
      reportIfDue();
      fail("Firsthand: the rules cannot be checked: " + e.getMessage(), failures);
    }
  }

  /** One analysis gives the verdict, and before it the report if that is due. */
  private Verdict check(Arguments rules, boolean ownClasses) throws FirsthandException {
    Arguments arguments = rules.and(extent());
    if (!ownClasses && isReportDue()) {
      arguments.flag("report", true).and(outputs("report-json"));
    }
    Output output = analyse("check", arguments);
    Verdict verdict = new Verdict(output, ownClasses ? project.getArtifactId() : null);
    output.err.forEach(getLog()::warn);
    if (!ownClasses) {
      noteReported();
    }
    return verdict;
  }

  /** What follows {@link #NOT_EVALUATED}, or null if the rules must be checked. */
  private String whyLetOff() {
    if (anyModule(state -> state.partial != null)) {
      return ", as not all tests ran";
    } else if (anyModule(state -> state.fault != null)) {
      return null;
    } else if (anyModule(state -> state.awaitsIntegrationTests)) {
      return "; they wait for the integration tests of `mvn verify`";
    } else if (anyModule(state -> state.skippedByPom) && !anyModule(state -> state.recorded)) {
      return ", as the POM skips the tests";
    }
    return null;
  }

  /** Refuses data that lacks tests which the project has. */
  void requireCompleteData() throws FirsthandException {
    String strangers = whole == null ? null : whole.strangers(this);
    if (strangers != null) {
      throw new FirsthandException(strangers);
    }
    if (isEmpty() && !leavesModulesOut()) {
      return;
    }
    for (FirsthandMojo module : modules()) {
      if (module.state().fault != null) {
        throw new FirsthandException(placeOf(module) + module.state().fault);
      } else if (module.state().partial != null) {
        throw new FirsthandException(module.state().partial + "; run all tests");
      }
      Owner.check(module.data(), module.baseDirectory());
    }
    if (countsOwnRuns()) {
      for (FirsthandMojo module : modules()) {
        requireLatest(module.runs(), placeOf(module));
      }
      requireLatest(new Runs(reportFolder()), "");
    }
    boolean recording = state().progress() != Progress.ABSENT;
    if (recording && !anyModule(state -> state.recorded) && !hasShards()) {
      throw new FirsthandException(
          "this build ran no tests; add some, or set firsthand.skip"
              + (whole == null && Reactor.hasLocalParent(project) ? " or wholeBuild" : ""));
    } else if (!hasData()) {
      throw new FirsthandException("nothing is recorded; run `mvn " + goal("record") + " test`");
    }
  }

  private String placeOf(FirsthandMojo module) {
    return whole == null ? "" : "in " + module.project.getArtifactId() + ", ";
  }

  private static void requireLatest(Runs runs, String where) throws FirsthandException {
    String why = runs.whyPartial();
    if (why != null) {
      throw new FirsthandException(
          where + "the latest tests were not recorded (" + why + "); run all tests");
    }
  }

  private void fail(String message, List<String> failures) {
    if (!haltOnFailure) {
      Arrays.stream(message.split("\n")).forEach(getLog()::warn);
    } else if (!failures.contains(message)) {
      failures.add(message);
    }
  }
}
