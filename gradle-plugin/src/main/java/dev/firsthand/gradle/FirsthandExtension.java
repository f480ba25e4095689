package dev.firsthand.gradle;

import java.util.LinkedHashMap;
import java.util.Map;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code firsthand} block. A subproject starts from its parent's settings, files aside. */
public abstract class FirsthandExtension {
  static final String NAME = "firsthand";

  private final ObjectFactory objects;

  /** Called by Gradle. */
  @Inject
  public FirsthandExtension(ObjectFactory objects) {
    this.objects = objects;
  }

  static FirsthandExtension of(Project project) {
    return project.getExtensions().getByType(FirsthandExtension.class);
  }

  /** Leaves this project out, as the environment variable {@code FIRSTHAND_SKIP} does all. */
  public abstract Property<Boolean> getSkip();

  /** Whether this project shares one report and one gate with the others. It does by default. */
  public abstract Property<Boolean> getWholeBuild();

  /** Where the recorded data and the JSON files go. */
  public abstract DirectoryProperty getOutputDirectory();

  /** A folder with the command line and the agent, to use instead of those in the plugin. */
  public abstract DirectoryProperty getNatives();

  /** The names of the source sets that are application code. */
  public abstract ListProperty<String> getSourceSets();

  /** Whether this project's main code is test code: helpers for the tests of other projects. */
  public abstract Property<Boolean> getTestFixtures();

  /** Whether to report the classes whose sources lie in a folder such as {@code generated}. */
  public abstract Property<Boolean> getKeepGenerated();

  /** The data folders of other machines, each of which ran a part of this build's tests. */
  public abstract ConfigurableFileCollection getShards();

  /** Reports only these classes, such as {@code shop.*} or {@code shop/**}. */
  public abstract ListProperty<String> getIncludes();

  /** Leaves these classes out of the report. */
  public abstract ListProperty<String> getExcludes();

  /** Counts these classes, or {@code Class#method}, but neither lists nor gates them. */
  public abstract ListProperty<String> getExcuses();

  /** Likewise, the classes and methods with one of these annotations. */
  public abstract ListProperty<String> getExcuseAnnotations();

  /** Further annotations that make a framework call a method. */
  public abstract ListProperty<String> getEntryPoints();

  /** Limits report and rules to what changed since the merge base with this Git reference. */
  public abstract Property<String> getChangedSince();

  /** How many findings to print. */
  public abstract Property<Integer> getTop();

  /** Records and reports even when the command line selects tests or projects. */
  public abstract Property<Boolean> getRecordPartial();

  /** The folder of the HTML report. By default {@code build/reports/firsthand}. */
  public abstract DirectoryProperty getHtml();

  /** Whether to write no HTML report. */
  public abstract Property<Boolean> getSkipHtml();

  /** Also writes the findings as SARIF, for code scanning. */
  public abstract RegularFileProperty getSarif();

  /** Also writes a summary as Markdown, for a pull request. */
  public abstract RegularFileProperty getMarkdown();

  /** Also writes an LCOV trace file, for editors. */
  public abstract RegularFileProperty getLcov();

  /** Also writes a table as CSV. */
  public abstract RegularFileProperty getCsv();

  /** JaCoCo data ({@code .exec} or XML) to merge, besides what is found in the build folder. */
  public abstract ConfigurableFileCollection getJacocoFiles();

  /** Whether to merge the {@code .exec} files that are found in the build folder. */
  public abstract Property<Boolean> getFindJacocoFiles();

  /** Also writes the {@code .exec} file that JaCoCo's agent would have written. */
  public abstract RegularFileProperty getJacocoExec();

  /** Also writes the XML report that JaCoCo would have written. */
  public abstract RegularFileProperty getJacocoXml();

  /** The least share of lines that ran, as {@code "80%"} or {@code 0.8}. */
  public abstract Property<Object> getMinLineCoverage();

  /** The least share of branches that ran. */
  public abstract Property<Object> getMinBranchCoverage();

  /** The least share of direct lines among the direct and indirect ones. */
  public abstract Property<Object> getMinDirectRatio();

  /** The least share of direct lines in the public API. */
  public abstract Property<Object> getMinDirectApiCoverage();

  /** The most public methods that run, but that no test calls. */
  public abstract Property<Object> getMaxIndirectMethods();

  /** The most untested methods that have a tested sibling. */
  public abstract Property<Object> getMaxSiblingCandidates();

  /** Rules in JaCoCo's shape. */
  public abstract ListProperty<Rule> getRules();

  /** Adds rules, as JaCoCo's {@code violationRules} block does. */
  public void rules(Action<? super Rules> action) {
    action.execute(objects.newInstance(Rules.class, getRules()));
  }

  /** The gaps that fail no rule. By default {@code firsthand-baseline.txt}, if there is one. */
  public abstract RegularFileProperty getBaseline();

  /** Whether a broken rule fails the build. If not, it is a warning. */
  public abstract Property<Boolean> getHaltOnFailure();

  /** The one-line rules, by name. */
  Map<String, Property<Object>> bounds() {
    Map<String, Property<Object>> bounds = new LinkedHashMap<>();
    bounds.put("minLineCoverage", getMinLineCoverage());
    bounds.put("minBranchCoverage", getMinBranchCoverage());
    bounds.put("minDirectRatio", getMinDirectRatio());
    bounds.put("minDirectApiCoverage", getMinDirectApiCoverage());
    bounds.put("maxIndirectMethods", getMaxIndirectMethods());
    bounds.put("maxSiblingCandidates", getMaxSiblingCandidates());
    return bounds;
  }

  /** What says which classes and methods count, by name: the plural of its option's. */
  Map<String, ListProperty<String>> selection() {
    Map<String, ListProperty<String>> lists = new LinkedHashMap<>();
    lists.put("includes", getIncludes());
    lists.put("excludes", getExcludes());
    lists.put("excuses", getExcuses());
    lists.put("excuseAnnotations", getExcuseAnnotations());
    lists.put("entryPoints", getEntryPoints());
    return lists;
  }

  /** The further files that a report writes, by name. */
  Map<String, RegularFileProperty> exports() {
    Map<String, RegularFileProperty> files = new LinkedHashMap<>();
    files.put("sarif", getSarif());
    files.put("markdown", getMarkdown());
    files.put("lcov", getLcov());
    files.put("csv", getCsv());
    files.put("jacocoExec", getJacocoExec());
    files.put("jacocoXml", getJacocoXml());
    return files;
  }

  Map<String, Property<Boolean>> switches() {
    Map<String, Property<Boolean>> switches = new LinkedHashMap<>();
    switches.put("skip", getSkip());
    switches.put("wholeBuild", getWholeBuild());
    switches.put("keepGenerated", getKeepGenerated());
    switches.put("skipHtml", getSkipHtml());
    switches.put("recordPartial", getRecordPartial());
    switches.put("findJacocoFiles", getFindJacocoFiles());
    switches.put("haltOnFailure", getHaltOnFailure());
    return switches;
  }

  void inherit(FirsthandExtension parent) {
    bounds().forEach((name, own) -> own.convention(parent.bounds().get(name)));
    selection().forEach((name, own) -> own.convention(parent.selection().get(name)));
    switches().forEach((name, own) -> own.convention(parent.switches().get(name)));
    getRules().convention(parent.getRules());
    getSourceSets().convention(parent.getSourceSets());
    getChangedSince().convention(parent.getChangedSince());
    getTop().convention(parent.getTop());
    getNatives().convention(parent.getNatives());
  }
}
