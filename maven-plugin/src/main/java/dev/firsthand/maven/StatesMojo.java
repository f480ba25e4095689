package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Draws the state machines of classes from their tests, with the transitions that none tries. */
@Mojo(name = "states", threadSafe = true)
public final class StatesMojo extends AnalysisMojo {
  /** The command line's options that its summary names, and this goal's parameters for them. */
  private static final String[][] WORDS = {
    {"--apply", "apply"},
    {"--class", "classes"},
    {"--budget", "callLimit"},
    {"--time-limit", "timeLimit"},
    {"--max-machines", "machineLimit"},
    {"--ignore-field", "ignoreFields"}
  };

  /** The classes to draw, such as {@code shop.Cart}; by default the five most tested. */
  @Parameter(property = "firsthand.classes")
  private List<String> classes;

  /** Where the pictures and tests go; by default {@code states} in the output directory. */
  @Parameter(property = "firsthand.out")
  private File out;

  /** The folder of the HTML report, which gets the machines. By default the output directory. */
  @Parameter(property = "firsthand.html")
  private File html;

  /** Leaves the HTML report as it is. */
  @Parameter(property = "firsthand.skipHtml", defaultValue = "false")
  private boolean skipHtml;

  /** A machine by the results of these methods, such as {@code a,b}; a semicolon starts another. */
  @Parameter(property = "firsthand.observers")
  private String observers;

  /**
   * A machine by the branches that these methods take, such as {@code a,b}; a semicolon starts
   * another.
   */
  @Parameter(property = "firsthand.branches")
  private String branches;

  /** A machine by these fields, such as {@code a,b}; a semicolon starts another. */
  @Parameter(property = "firsthand.fields")
  private String fields;

  /** Counts only the conditionals that read one of these fields. */
  @Parameter(property = "firsthand.branchFields")
  private String branchFields;

  /** Shows only these methods as transitions. */
  @Parameter(property = "firsthand.methods")
  private String methods;

  /** Clocks, counters and caches that are no part of any state. */
  @Parameter(property = "firsthand.ignoreFields")
  private String ignoreFields;

  /** Puts no values into buckets. */
  @Parameter(property = "firsthand.exact", defaultValue = "false")
  private boolean exact;

  /** Tells what a field refers to by its values too. */
  @Parameter(property = "firsthand.keepValues", defaultValue = "false")
  private boolean keepValues;

  /** Shows only what the tests do. */
  @Parameter(property = "firsthand.noGenerate", defaultValue = "false")
  private boolean noGenerate;

  /** Also puts the new tests into the test sources. */
  @Parameter(property = "firsthand.apply", defaultValue = "false")
  private boolean apply;

  /** The calls to try on copies, for each class. */
  @Parameter(property = "firsthand.callLimit")
  private Integer callLimit;

  /** The seconds for those calls. */
  @Parameter(property = "firsthand.timeLimit")
  private Integer timeLimit;

  /** The most states of one machine. */
  @Parameter(property = "firsthand.stateLimit")
  private Integer stateLimit;

  /** The most machines of one class. */
  @Parameter(property = "firsthand.machineLimit")
  private Integer machineLimit;

  /** The most new tests for one class. */
  @Parameter(property = "firsthand.testLimit")
  private Integer testLimit;

  /** The seconds that one test may take. */
  @Parameter(property = "firsthand.timeout")
  private Integer timeout;

  /** Called by Maven. */
  public StatesMojo() {}

  @Override
  void perform() throws MojoFailureException {
    unlessSkipped(this::draw);
  }

  private void draw() throws MojoFailureException {
    try {
      requireData();
      Path pages = html == null ? reportFolder() : placed(html);
      Arguments arguments =
          new Arguments()
              .each("class", classes)
              .option("out", placed(out))
              .each("observers", machines(observers))
              .each("branches", machines(branches))
              .each("fields", machines(fields))
              .option("branch-fields", branchFields)
              .option("methods", methods)
              .option("ignore-field", ignoreFields)
              .flag("exact", exact)
              .flag("keep-values", keepValues)
              .flag("no-generate", noGenerate)
              .flag("apply", apply)
              .option("budget", callLimit)
              .option("time-limit", timeLimit)
              .option("max-states", stateLimit)
              .option("max-machines", machineLimit)
              .option("max-tests", testLimit)
              .option("timeout", timeout)
              .option("html", skipHtml ? null : pages)
              .option("json", reportFolder().resolve("states.json"));
      say("drawing state machines; this can take a minute for each class");
      print(inMavensWords(runWorkers("states", arguments), WORDS));
    } catch (FirsthandException e) {
      throw new MojoFailureException("Firsthand: no machines were drawn: " + e.getMessage());
    }
  }

  private static List<String> machines(String lists) {
    return lists == null ? null : Arrays.asList(lists.split(";"));
  }
}
