package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import java.nio.file.Path;
import java.util.ArrayList;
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

  static boolean bindsUnitTests(MavenProject project) {
    return phasesOfTests(project).contains("test");
  }

  /** Whether the POM binds tests to a later phase than {@code test}. */
  static boolean bindsIntegrationTests(MavenProject project) {
    return phasesOfTests(project).stream().anyMatch(phase -> Phases.isAfter(phase, "test"));
  }

  static List<String> phasesOfTests(MavenProject project) {
    List<String> phases = new ArrayList<>();
    for (Plugin plugin : project.getBuildPlugins()) {
      for (PluginExecution bound : plugin.getExecutions()) {
        for (String goal : bound.getGoals()) {
          String name = plugin.getArtifactId() + ":" + goal;
          String usual = name.equals(FAILSAFE) ? "integration-test" : "test";
          if (name.equals(FAILSAFE) || name.equals(SUREFIRE)) {
            phases.add(bound.getPhase() == null ? usual : bound.getPhase());
          }
        }
      }
    }
    return phases;
  }

  /** All but how it starts its JVMs. */
  Facts describe() {
    return new Facts()
        .with("name", runName())
        .with("label", pluginName())
        .with("is_unit", isSurefire())
        .with(
            "is_integration",
            !isSurefire() || Phases.isAfter(execution.getLifecyclePhase(), "test"))
        .with("outcome", !hasStarted ? "unscheduled" : isSkipped() ? "skipped" : "executed")
        .with("results", path(setting("reportsDirectory", ".")))
        .with("started_unix_millis", started)
        .with("fails_fast", !setting("skipAfterFailureCount", "0").equals("0"));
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

  /** The {@code group:artifact} of each dependency whose test jar, or else other jar, is loaded. */
  Set<String> dependencies(boolean testJars) {
    return artifacts.stream()
        .filter(artifact -> "tests".equals(artifact.getClassifier()) == testJars)
        .map(artifact -> artifact.getGroupId() + ":" + artifact.getArtifactId())
        .collect(Collectors.toSet());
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
}
