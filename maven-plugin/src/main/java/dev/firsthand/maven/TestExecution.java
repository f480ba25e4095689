package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;

/** One execution of Surefire or Failsafe in a module. */
final class TestExecution {
  private static final String SUREFIRE = "maven-surefire-plugin:test";
  private static final String FAILSAFE = "maven-failsafe-plugin:integration-test";
  static final List<String> SKIPS =
      Arrays.asList("skipTests", "maven.test.skip", "maven.test.skip.exec", "skipITs");
  private static final String[] FILTERS = {
    "includes",
    "excludes",
    "includesFile",
    "excludesFile",
    "includeJUnit5Engines",
    "excludeJUnit5Engines"
  };

  private final MavenSession session;
  private final MavenProject project;
  private final MojoExecution execution;
  private final Configuration configuration;
  private final long started = System.currentTimeMillis();
  private final boolean hasStarted;

  /** A copy, since a project answers with those of the goal that is running. */
  private final List<Artifact> artifacts;

  TestExecution(ExecutionEvent event) {
    this(event.getSession(), event.getProject(), event.getMojoExecution(), true);
  }

  TestExecution(
      MavenSession session, MavenProject project, MojoExecution execution, boolean hasStarted) {
    this.session = session;
    this.project = project;
    this.execution = execution;
    this.hasStarted = hasStarted;
    artifacts = new ArrayList<>(project.getArtifacts());
    configuration = new Configuration(session, execution);
  }

  static boolean isOne(ExecutionEvent event) {
    MojoExecution execution = event.getMojoExecution();
    String goal = execution.getArtifactId() + ":" + execution.getGoal();
    return goal.equals(SUREFIRE) || goal.equals(FAILSAFE);
  }

  /** Whether the POM binds tests to a later phase than {@code test}. */
  static boolean bindsIntegrationTests(MavenProject project) {
    for (Plugin plugin : project.getBuildPlugins()) {
      for (PluginExecution bound : plugin.getExecutions()) {
        for (String goal : bound.getGoals()) {
          String name = plugin.getArtifactId() + ":" + goal;
          String usual = name.equals(FAILSAFE) ? "integration-test" : "test";
          String phase = bound.getPhase() == null ? usual : bound.getPhase();
          if ((name.equals(FAILSAFE) || name.equals(SUREFIRE)) && Phases.isAfter(phase, "test")) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** How the command line skips or selects tests of any execution, or null. */
  static String anyLeftOut(MavenSession session) {
    String skip = given(session, SKIPS.stream());
    String property = skip == null ? selection(session) : skip;
    return property == null ? null : "-D" + property + " leaves tests out";
  }

  private static String given(MavenSession session, Stream<String> properties) {
    return properties
        .filter(name -> !session.getUserProperties().getProperty(name, "").matches("|false"))
        .findFirst()
        .orElse(null);
  }

  boolean endsWith(ExecutionEvent event) {
    return event.getMojoExecution() == execution
        && (event.getType() == ExecutionEvent.Type.MojoSucceeded
            || event.getType() == ExecutionEvent.Type.MojoFailed);
  }

  /** Whether it has reported on any test class since it started. */
  boolean hasWrittenResults() {
    File[] results =
        path(setting("reportsDirectory", "."))
            .toFile()
            .listFiles(
                file -> file.getName().startsWith("TEST-") && file.lastModified() >= started);
    return results != null && results.length > 0;
  }

  MavenProject project() {
    return project;
  }

  MavenSession session() {
    return session;
  }

  Configuration configuration() {
    return configuration;
  }

  PluginDescriptor plugin() {
    return execution.getMojoDescriptor().getPluginDescriptor();
  }

  /** Whether Surefire or Failsafe has this version, or a later one. */
  boolean isAtLeast(String version) {
    ComparableVersion own = new ComparableVersion(plugin().getVersion());
    return own.compareTo(new ComparableVersion(version)) >= 0;
  }

  /** Whether the build has come to it, if only to skip it. If not, it is read from the POM. */
  boolean hasStarted() {
    return hasStarted;
  }

  /** The module's dependencies, if it {@link #hasStarted}. */
  List<Artifact> artifacts() {
    return artifacts;
  }

  /** {@code surefire} or {@code failsafe}, then the execution's id if the user gave it one. */
  String runName() {
    String id = execution.getExecutionId().replaceAll("[^A-Za-z0-9_-]", "_");
    return id.matches("default(-test|-cli)?") ? pluginName() : pluginName() + "-" + id;
  }

  boolean isSurefire() {
    return execution.getGoal().equals("test");
  }

  boolean isSkipped() {
    return Stream.of("skip", "skipTests", "skipExec", "skipITs").anyMatch(configuration::isTrue);
  }

  /** Whether the command line is why it is skipped. */
  boolean isSkippedByUser() {
    Stream<String> skips = SKIPS.stream().filter(name -> !isSurefire() || !name.equals("skipITs"));
    return isSkipped() && given(session, skips) != null;
  }

  /** Whether it is skipped in every build, and not through a switch of the project's own. */
  boolean isSkippedForGood() {
    return isSkipped() && !Switches.skip(session, project, execution.getArtifactId());
  }

  boolean isIntegrationTest() {
    return !isSurefire() || Phases.isAfter(execution.getLifecyclePhase(), "test");
  }

  /** The {@code group:artifact} of each dependency whose test jar, or else other jar, is loaded. */
  Set<String> dependencies(boolean testJars) {
    return artifacts.stream()
        .filter(artifact -> "tests".equals(artifact.getClassifier()) == testJars)
        .map(artifact -> artifact.getGroupId() + ":" + artifact.getArtifactId())
        .collect(Collectors.toSet());
  }

  /**
   * The command-line property that selects tests, or null. A filter in the POM is the suite. The
   * other plugin's properties count too, as the runs of both make one recording.
   */
  String selection() {
    return selection(session);
  }

  private static String selection(MavenSession session) {
    return given(
        session,
        Stream.concat(
            Stream.of("test", "it.test", "groups", "excludedGroups"),
            Stream.of(FILTERS).flatMap(name -> Stream.of("surefire." + name, "failsafe." + name))));
  }

  boolean forks() {
    String setting = configuration.text("forkCount") + " " + configuration.text("forkMode");
    return !setting.matches("(?i)[0.]+C? .*|.* (never|none)");
  }

  /** Failsafe's own {@code classesDirectory} is the jar, which holds the same classes. */
  Path classes() {
    return path(project.getBuild().getOutputDirectory());
  }

  Path testClasses() {
    return path(setting("testClassesDirectory", project.getBuild().getTestOutputDirectory()));
  }

  Path mainClassPathEntry() {
    return path(setting("classesDirectory", classes().toString()));
  }

  /** It may hold the placeholder of the fork's number, as may {@link #argLine}. */
  Path workingDirectory() {
    return path(setting("workingDirectory", "."));
  }

  List<String> argLine() {
    return ArgLine.split(setting("argLine", ""), project.getProperties());
  }

  void addJvmOption(String option) throws FirsthandException {
    configuration.append("argLine", ArgLine.quote(option));
  }

  private String pluginName() {
    return isSurefire() ? "surefire" : "failsafe";
  }

  private String setting(String parameter, String otherwise) {
    String value = configuration.text(parameter);
    return value == null ? otherwise : value;
  }

  Path path(String name) {
    return project.getBasedir().toPath().resolve(name).normalize();
  }

  static String inFirstFork(String text) {
    return text.replaceAll("\\$\\{surefire\\.(fork|thread)Number}", "1");
  }
}
