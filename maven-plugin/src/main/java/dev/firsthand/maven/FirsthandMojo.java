package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import dev.firsthand.launcher.Output;
import dev.firsthand.launcher.Runs;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What the goals share: the settings, the native files and the report. */
abstract class FirsthandMojo extends AbstractMojo {
  /** How far this build has come with recording the module. */
  enum Progress {
    /** The record goal has not run. */
    ABSENT,
    /** Nothing was recorded since the last report. */
    WAITING,
    REPORT_DUE,
    /** Some tests ran unrecorded, so a score would be too low or out of date. Final. */
    INCOMPLETE
  }

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  private PluginDescriptor plugin;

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

  /** Counts these classes, or {@code Class#method}, but never lists them. */
  @Parameter(property = "firsthand.excuses")
  private List<String> excuses;

  /** Further annotations that make a framework call a method. */
  @Parameter(property = "firsthand.entryPoints")
  private List<String> entryPoints;

  /** How many findings to print. */
  @Parameter(property = "firsthand.top")
  private Integer top;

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

  /** Whether this module is left alone; if so, says why. */
  boolean leavesModuleAlone() {
    if (skip || Firsthand.skippedByEnvironment()) {
      say("skipped");
      return true;
    }
    if (project.getPackaging().equals("pom")) {
      say("nothing to record in a module with pom packaging");
      return true;
    }
    return false;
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

  Path json() {
    return data().resolve("report.json");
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

  /** Prints the report and writes its files. */
  void report() throws FirsthandException {
    advance(Progress.WAITING);
    JacocoFiles jacoco = jacocoFiles();
    Path exec = jacocoExec == null ? null : jacocoExec.toPath();
    if (exec != null && !jacoco.claim(exec)) {
      warn("not writing " + exec + ", which JaCoCo's agent writes; choose another jacocoExec");
      exec = null;
    }
    Firsthand firsthand = firsthand(Jvm.current());
    // Paths are printed from where Maven was started, so that they can be clicked.
    Path start = Paths.get(System.getProperty("user.dir"));
    List<Path> found = foundJacocoFiles();
    Output output = firsthand.run(start, "report", reportArguments(exec).each("jacoco", found));
    if (output.exitCode != 0 && !found.isEmpty()) {
      // A broken file that the user never named must not cost the report.
      Output without = firsthand.run(start, "report", reportArguments(exec));
      if (without.exitCode == 0) {
        warn("merging none of the .exec files that were found: " + output.summary());
        output = without;
      }
    }
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
    output.err.forEach(getLog()::warn);
    output.out.forEach(getLog()::info);
  }

  /** Whether there is a recording, or at least JaCoCo data. */
  boolean hasData() throws FirsthandException {
    Owner.check(data(), baseDirectory());
    return !runs().isEmpty()
        || !foundJacocoFiles().isEmpty()
        || jacocoFiles != null && !jacocoFiles.isEmpty();
  }

  private List<Path> foundJacocoFiles() throws FirsthandException {
    String old = " has hits from before this recording; name it in jacocoFiles to merge it";
    return findJacocoFiles ? jacocoFiles().find(file -> say(file + old)) : Collections.emptyList();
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

  private Arguments reportArguments(Path exec) {
    Arguments arguments =
        !runs().isEmpty()
            ? new Arguments().option("data", data())
            : new Arguments()
                .option("root", root())
                .option("classes", project.getBuild().getOutputDirectory())
                .each("sources", new Sources(project).main());
    return arguments
        .option("json", json())
        .each("include", includes)
        .each("exclude", excludes)
        .each("excuse", excuses)
        .each("entry-point", entryPoints)
        .option("top", top)
        .each("jacoco", jacocoFiles)
        .option("jacoco-exec", exec)
        .option("jacoco-xml", jacocoXml);
  }

  /** Kept where all goals of one module see it. */
  Progress progress() {
    Object progress = getPluginContext().get(Progress.class.getName());
    return progress == null ? Progress.ABSENT : (Progress) progress;
  }

  @SuppressWarnings("unchecked") // Maven's API predates generics.
  void advance(Progress progress) {
    if (progress() != Progress.INCOMPLETE) {
      getPluginContext().put(Progress.class.getName(), progress);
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
