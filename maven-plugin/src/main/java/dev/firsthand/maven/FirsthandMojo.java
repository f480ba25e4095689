package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.JacocoFiles;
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
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** What all goals share: the module's place in the build, its data and the native files. */
abstract class FirsthandMojo extends AbstractMojo {
  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  MavenSession session;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${plugin}", readonly = true, required = true)
  PluginDescriptor plugin;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  MojoExecution execution;

  @Inject ToolchainManager toolchains;
  @Inject BuildPluginManager plugins;
  @Inject RepositorySystem repositories;
  @Inject ProjectDependenciesResolver projectDependencies;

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

  /** Gives all modules one report and one gate. If false, a module is reported and judged alone. */
  @Parameter(property = "firsthand.wholeBuild", defaultValue = "true")
  private boolean wholeBuild;

  /** Records and reports even when the command line selects tests or modules. */
  @Parameter(property = "firsthand.recordPartial", defaultValue = "false")
  boolean recordPartial;

  /** Says that this module's main code is test code: helpers for the tests of other modules. */
  @Parameter(property = "firsthand.testFixtures", defaultValue = "false")
  boolean testFixtures;

  private final Set<String> said = new HashSet<>();

  /** The whole build that this goal has joined, or null. */
  WholeBuild whole;

  /** Does what the goal is for. */
  abstract void perform() throws MojoFailureException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    Mojo twin = HomeRealm.twinOf(this);
    if (twin == this) {
      BuildState.of(this).visited.add(project.getId());
      perform();
    } else {
      twin.execute();
    }
  }

  /** Takes a step now. In a whole build, one module takes it when the last one is done. */
  void onceForAll(WholeBuild.Step step) throws MojoFailureException {
    if (isInWholeBuild()) {
      whole = BuildState.of(this).whole(this);
      whole.join(this, step);
      if (leavesModulesOut()) {
        state().partial = "only part of the build runs";
      }
    } else if (isPom()) {
      say("nothing to record in a module with pom packaging");
    } else {
      step.take();
    }
  }

  /** How a goal that the user calls by name begins. */
  void unlessSkipped(WholeBuild.Step step) throws MojoFailureException {
    if (!isSkipped()) {
      Spelling.check(this);
      onceForAll(step);
    }
  }

  boolean isInWholeBuild() {
    return wholeBuild && (session.getAllProjects().size() > 1 || leavesModulesOut());
  }

  boolean leavesModulesOut() {
    return wholeBuild && !recordPartial && Reactor.isPartial(session, plugin.getPluginLookupKey());
  }

  /** Says so if it is. */
  boolean isSkipped() {
    boolean skipped = skip || Firsthand.skippedByEnvironment();
    if (skipped) {
      say("skipped");
    }
    return skipped;
  }

  boolean isPom() {
    return project.getPackaging().equals("pom");
  }

  /** Whether a phase of the build runs this goal, and not the command line. */
  boolean isBound() {
    return execution.getSource() != MojoExecution.Source.CLI;
  }

  Path baseDirectory() {
    return project.getBasedir().toPath();
  }

  Path classes() {
    return Paths.get(project.getBuild().getOutputDirectory());
  }

  /** Whether the module has application classes, or sources that would give some. */
  boolean hasCode() {
    return !testFixtures
        && (Folders.holdsCode(classes())
            || new Sources(project).main().stream().anyMatch(Folders::holdsCode));
  }

  /** This module's own data folder. */
  Path data() {
    return outputDirectory.toPath();
  }

  /** The data folder that gets the reports: in a whole build, the top POM's. */
  Path reportFolder() {
    return whole == null ? data() : whole.folder();
  }

  /** Maven takes a relative path from each module, but a whole build has one such file. */
  Path placed(File file) {
    if (file == null) {
      return null;
    }
    Path path = file.toPath().normalize();
    Path own = Reactor.folderOf(project);
    return whole == null || !path.startsWith(own)
        ? path
        : Reactor.folderOf(whole.top()).resolve(own.relativize(path));
  }

  Runs runs() {
    return new Runs(data());
  }

  JacocoFiles jacocoFiles() {
    return new JacocoFiles(Paths.get(project.getBuild().getDirectory()), data());
  }

  /** The native files for a JVM. The first module that needs them unpacks them for all. */
  Firsthand firsthand(Jvm jvm) throws FirsthandException {
    // In `mvn test clean`, the first module would take them from under the others.
    String owner = session.getGoals().lastIndexOf("clean") > 0 ? project.getId() : "";
    String key = jvm + " " + natives + " " + owner;
    Map<String, Firsthand> known = BuildState.of(this).natives;
    synchronized (known) {
      if (!known.containsKey(key) || !known.get(key).isInPlace()) {
        known.put(key, natives == null ? unpack(jvm) : Firsthand.in(natives.toPath(), jvm));
      }
      return known.get(key);
    }
  }

  private Firsthand unpack(Jvm jvm) throws FirsthandException {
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

  void print(Output output) throws FirsthandException {
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
    output.err.forEach(getLog()::warn);
    output.out.forEach(getLog()::info);
  }

  /** Each pair is an option that a summary may name, and this goal's parameter for it. */
  static Output inMavensWords(Output output, String[]... words) {
    for (String[] word : words) {
      output.out.replaceAll(
          line -> line.replaceAll("(?<=^| )" + word[0] + "\\b", "-Dfirsthand." + word[1]));
    }
    return output;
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
        context.computeIfAbsent(plugin.getVersion() + " module", key -> new ModuleState());
  }

  /** A goal as the user must type it: Maven knows our prefix only if the top POM names us. */
  String goal(String name) {
    boolean declared = Reactor.top(session).getPlugin(plugin.getPluginLookupKey()) != null;
    return (declared ? plugin.getGoalPrefix() : plugin.getId()) + ":" + name;
  }

  /** Says something once, however many modules and executions of tests give the occasion. */
  void say(String message) {
    if (isNews(message)) {
      getLog().info("Firsthand: " + message);
    }
  }

  void warn(String message) {
    if (isNews(message)) {
      getLog().warn("Firsthand: " + message);
    }
  }

  private boolean isNews(String message) {
    return (isInWholeBuild() ? BuildState.of(this).said : said).add(message);
  }
}
