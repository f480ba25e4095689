package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.maven.ModuleState.Progress;
import java.io.File;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.Parameter;

/** The report: when it is due, and which files it writes. */
abstract class ReportingMojo extends AnalysisMojo {
  static final String REPORT_FILE = "report.json";
  static final String CHECK_FILE = "check.json";

  /** Limits report and rules to what changed since the merge base with this Git reference. */
  @Parameter(property = "firsthand.changedSince")
  String changedSince;

  /** How many findings to print. */
  @Parameter(property = "firsthand.top")
  private Integer top;

  /** The folder of the HTML report. By default the output directory. */
  @Parameter(property = "firsthand.html")
  private File html;

  /** Writes no HTML report. */
  @Parameter(property = "firsthand.skipHtml", defaultValue = "false")
  private boolean skipHtml;

  /** Also writes the findings as SARIF, for code scanning. */
  @Parameter(property = "firsthand.sarif")
  private File sarif;

  /** Also writes a summary as Markdown, for a pull request. */
  @Parameter(property = "firsthand.markdown")
  private File markdown;

  /** Also writes an LCOV trace file, for editors. */
  @Parameter(property = "firsthand.lcov")
  private File lcov;

  /** Also writes a table as CSV. */
  @Parameter(property = "firsthand.csv")
  private File csv;

  /** Also writes the {@code .exec} file that JaCoCo's agent would have written. */
  @Parameter(property = "firsthand.jacocoExec")
  private File jacocoExec;

  /** Also writes the XML report that JaCoCo would have written. */
  @Parameter(property = "firsthand.jacocoXml")
  private File jacocoXml;

  /** Prints the report and writes its files. */
  void report() throws FirsthandException {
    noteReported();
    print(analyse("report", outputs("json").and(extent())));
  }

  void reportIfDue() {
    quietly(
        () -> {
          if (isReportDue()) {
            report();
          }
        });
  }

  /** Work on the report, which may fail but never fails the build. */
  interface Attempt {
    void run() throws FirsthandException;
  }

  void quietly(Attempt attempt) {
    try {
      attempt.run();
    } catch (FirsthandException e) {
      warn("no report: " + e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      getLog().debug(e);
      warn("no report: " + e + "; run with -X for details");
    }
  }

  /** Whether this build has recorded all of its tests, and some since the last report. */
  boolean isReportDue() {
    return anyModule(state -> state.progress() == Progress.REPORT_DUE)
        && !anyModule(state -> state.progress() == Progress.INCOMPLETE);
  }

  void noteReported() {
    modules().stream()
        .map(FirsthandMojo::state)
        .filter(state -> state.progress() == Progress.REPORT_DUE)
        .forEach(state -> state.advance(Progress.WAITING));
  }

  /** The options that name the report's files, given the name of the one for its JSON. */
  Arguments outputs(String json) throws FirsthandException {
    Path exec = placed(jacocoExec);
    return new Arguments()
        .option(json, reportFolder().resolve(REPORT_FILE))
        .option("html", pages())
        .option("sarif", placed(sarif))
        .option("markdown", placed(markdown))
        .option("lcov", placed(lcov))
        .option("csv", placed(csv))
        .option("jacoco-exec", exec != null && execFiles().claim(exec) ? exec : null)
        .option("jacoco-xml", placed(jacocoXml));
  }

  /** The folder of the HTML report; null if none is wanted. */
  Path pages() {
    return skipHtml ? null : html == null ? reportFolder() : placed(html);
  }

  /** The options that say how much to print, and of which code. */
  Arguments extent() {
    return new Arguments().option("top", top).option("changed-since", changedSince);
  }

  /** If this build fails, no script should take the last one's files for its own. */
  void deleteOutputs() throws FirsthandException {
    reportFolder().resolve(REPORT_FILE).toFile().delete();
    reportFolder().resolve(CHECK_FILE).toFile().delete();
    boolean ours = jacocoExec != null && execFiles().hasClaimed(placed(jacocoExec));
    for (File file : new File[] {sarif, lcov, csv, jacocoXml, ours ? jacocoExec : null}) {
      Path path = placed(file);
      if (path != null && path.toFile().isFile() && !namedJacocoFiles().contains(path)) {
        path.toFile().delete();
      }
    }
  }
}
