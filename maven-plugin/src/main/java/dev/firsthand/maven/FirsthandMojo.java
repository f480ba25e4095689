package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.JacocoFiles;
import dev.firsthand.launcher.Jvm;
import dev.firsthand.launcher.Output;
import dev.firsthand.launcher.Runs;
import dev.firsthand.maven.ModuleState.Progress;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What the goals share: the settings, the native files and the report. */
abstract class FirsthandMojo extends AbstractMojo {
  static final String REPORT_FILE = "report.json";
  static final String CHECK_FILE = "check.json";

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  PluginDescriptor plugin;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  MojoExecution execution;

  /** Turns Firsthand off, as the environment variable {@code FIRSTHAND_SKIP} does. */
  @Parameter(property = "firsthand.skip", defaultValue = "false")
  private boolean skip;

  /** Where the recorded data and the reports go. */
  @Parameter(
      property = "firsthand.outputDirectory",
      defaultValue = "${project.build.directory}/firsthand")
  private File outputDirectory;

  /** A folder with the command line and the agent, to use instead of those in the plugin. */
  @Parameter(property = "firsthand.natives")
  private File natives;

  /** Reports only these classes, such as {@code shop.*} or {@code shop/**}. */
  @Parameter(property = "firsthand.includes")
  private List<String> includes;

  /** Leaves these classes out of the report. */
  @Parameter(property = "firsthand.excludes")
  private List<String> excludes;

  /** Counts these classes, or {@code Class#method}, but neither lists nor gates them. */
  @Parameter(property = "firsthand.excuses")
  private List<String> excuses;

  /** Likewise, the classes and methods with one of these annotations. */
  @Parameter(property = "firsthand.excuseAnnotations")
  private List<String> excuseAnnotations;

  /** Limits report and rules to what changed since the merge base with this Git reference. */
  @Parameter(property = "firsthand.changedSince")
  String changedSince;

  /** Gives all modules one report and one gate. Set it in the parent POM that lists them. */
  @Parameter(property = "firsthand.wholeBuild", defaultValue = "false")
  boolean wholeBuild;

  /** Further annotations that make a framework call a method. */
  @Parameter(property = "firsthand.entryPoints")
  private List<String> entryPoints;

  /** How many findings to print. */
  @Parameter(property = "firsthand.top")
  Integer top;

  /** JaCoCo data ({@code .exec} or XML) to merge, besides what is found in the build folder. */
  @Parameter(property = "firsthand.jacocoFiles")
  private List<File> jacocoFiles;

  /** Whether to merge the {@code .exec} files that are found in the build folder. */
  @Parameter(property = "firsthand.findJacocoFiles", defaultValue = "true")
  private boolean findJacocoFiles;

  /** Also writes the {@code .exec} file that JaCoCo's agent would have written. */
  @Parameter(property = "firsthand.jacocoExec")
  private File jacocoExec;

  /** Also writes the XML report that JaCoCo would have written. */
  @Parameter(property = "firsthand.jacocoXml")
  private File jacocoXml;

  private final Set<String> said = new HashSet<>();

  /** The whole build that this goal has joined, or null. */
  WholeBuild whole;

  /** Says so if it is. */
  boolean isSkipped() {
    boolean skipped = skip || Firsthand.skippedByEnvironment();
    if (skipped) {
      say("skipped");
    }
    return skipped;
  }

  /** Says so if it has, unless it only leads the others. */
  boolean hasPomPackaging() {
    boolean pom = project.getPackaging().equals("pom");
    if (pom && !wholeBuild) {
      say("nothing to record in a module with pom packaging");
    }
    return pom;
  }

  Path baseDirectory() {
    return project.getBasedir().toPath();
  }

  /** Stored paths start here: at the top of the build, if the module lies below it. */
  Path root() {
    Path top = session.getTopLevelProject().getBasedir().toPath();
    return baseDirectory().startsWith(top) ? top : baseDirectory();
  }

  Path data() {
    return outputDirectory.toPath();
  }

  Runs runs() {
    return new Runs(data());
  }

  JacocoFiles jacocoFiles() {
    return new JacocoFiles(Paths.get(project.getBuild().getDirectory()), data());
  }

  Firsthand firsthand(Jvm jvm) throws FirsthandException {
    if (natives != null) {
      return Firsthand.in(natives.toPath(), jvm);
    }
    Path repository = session.getRequest().getLocalRepositoryPath().toPath().toAbsolutePath();
    return Firsthand.unpack(
        Arrays.asList(
            Paths.get(project.getBuild().getDirectory(), "firsthand-natives"),
            repository.resolve(".cache/firsthand")),
        jvm);
  }

  /** Runs a command where Maven was started, so that the paths that it prints can be clicked. */
  Output run(String command, Arguments arguments) throws FirsthandException {
    Path start = Paths.get(System.getProperty("user.dir"));
    return firsthand(Jvm.current()).run(start, command, arguments);
  }

  /** Prints the report and writes its files. */
  void report() throws FirsthandException {
    modules().forEach(module -> module.state().advance(Progress.WAITING));
    Path exec = jacocoExec == null ? null : jacocoExec.toPath();
    if (exec != null && !jacocoFiles().claim(exec)) {
      warn("not writing " + exec + ", which JaCoCo's agent writes; choose another jacocoExec");
      exec = null;
    }
    Arguments outputs =
        new Arguments()
            .option("json", data().resolve(REPORT_FILE))
            .option("top", top)
            .option("changed-since", changedSince)
            .option("jacoco-exec", exec)
            .option("jacoco-xml", jacocoXml);
    List<Path> found = foundJacocoFiles();
    Output output = run("report", inputs(found).and(outputs));
    if (output.exitCode != 0 && !found.isEmpty()) {
      // A broken file that the user never named must not cost the report.
      Output without = run("report", inputs(Collections.emptyList()).and(outputs));
      if (without.exitCode == 0) {
        warn("merging none of the .exec files that were found: " + output.summary());
        output = without;
      }
    }
    print(output);
  }

  void print(Output output) throws FirsthandException {
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
    output.err.forEach(getLog()::warn);
    output.out.forEach(getLog()::info);
  }

  void reportIfDue() {
    try {
      if (isReportDue()) {
        report();
      }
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

  /** Whether there is a recording, or at least JaCoCo data. */
  boolean hasData() throws FirsthandException {
    Owner.check(data(), baseDirectory());
    return modules().stream().anyMatch(module -> !module.runs().isEmpty())
        || !foundJacocoFiles().isEmpty()
        || jacocoFiles != null && !jacocoFiles.isEmpty();
  }

  List<Path> foundJacocoFiles() throws FirsthandException {
    String old = " has hits from before this recording; name it in jacocoFiles to merge it";
    List<Path> found = new ArrayList<>();
    for (FirsthandMojo module : modules()) {
      if (module.findJacocoFiles) {
        found.addAll(module.jacocoFiles().find(file -> say(file + old)));
      }
    }
    return found;
  }

  /** Deletes the JaCoCo files that an earlier report wrote, unless they are input too. */
  void deleteExports() throws FirsthandException {
    boolean ours = jacocoExec != null && jacocoFiles().isOurs(jacocoExec.toPath());
    for (File file : new File[] {jacocoXml, ours ? jacocoExec : null}) {
      if (file != null && file.isFile() && (jacocoFiles == null || !jacocoFiles.contains(file))) {
        file.delete();
      }
    }
  }

  /** The options that say what to analyse. */
  Arguments inputs(List<Path> foundJacocoFiles) {
    Arguments arguments = selection().each("jacoco", jacocoFiles).each("jacoco", foundJacocoFiles);
    boolean described = true;
    for (FirsthandMojo module : modules()) {
      if (!module.runs().isEmpty()) {
        arguments.option("data", module.data());
      } else if (module.hasCode()) {
        described = false;
        arguments
            .option("classes", module.project.getBuild().getOutputDirectory())
            .each("sources", new Sources(module.project).main());
      }
    }
    return arguments.option("root", described ? null : root());
  }

  /** The options that say which classes and methods count. */
  Arguments selection() {
    return new Arguments()
        .each("include", includes)
        .each("exclude", excludes)
        .each("excuse", excuses)
        .each("excuse-annotation", excuseAnnotations)
        .each("entry-point", entryPoints);
  }

  /** Whether the module has classes, or sources that would give some. */
  private boolean hasCode() {
    Path classes = Paths.get(project.getBuild().getOutputDirectory());
    return Folders.holdsCode(classes)
        || new Sources(project).main().stream().anyMatch(Folders::holdsCode);
  }

  /** Whether all modules are known, and none has code. */
  boolean isEmpty() {
    return (!wholeBuild || whole != null) && modules().stream().noneMatch(FirsthandMojo::hasCode);
  }

  /** This module, or in a whole build all that count. */
  List<FirsthandMojo> modules() {
    return whole == null ? Collections.singletonList(this) : whole.modules();
  }

  boolean anyModule(Predicate<ModuleState> test) {
    return modules().stream().map(FirsthandMojo::state).anyMatch(test);
  }

  @SuppressWarnings("unchecked") // Maven's API predates generics.
  ModuleState state() {
    Map<String, Object> context = getPluginContext();
    return (ModuleState)
        context.computeIfAbsent(ModuleState.class.getName(), key -> new ModuleState());
  }

  /** Whether a phase of the build runs this goal, and not the command line. */
  boolean isBound() {
    return execution.getSource() != MojoExecution.Source.CLI;
  }

  /** Takes a step now. In a whole build, the top module takes it when the last one is done. */
  void onceForAll(WholeBuild.Step step) throws MojoFailureException {
    if (wholeBuild ? !WholeBuild.join(this, step) : !hasPomPackaging()) {
      step.take();
    }
  }

  /** A goal as the user must type it: Maven knows our prefix only if the POM names us. */
  String goal(String name) {
    boolean declared = project.getPlugin(plugin.getPluginLookupKey()) != null;
    return (declared ? plugin.getGoalPrefix() : plugin.getId()) + ":" + name;
  }

  /** Says something once, however many executions of Surefire and Failsafe give the occasion. */
  void say(String message) {
    if (said.add(message)) {
      getLog().info("Firsthand: " + message);
    }
  }

  void warn(String message) {
    if (said.add(message)) {
      getLog().warn("Firsthand: " + message);
    }
  }
}
