package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

  final MavenSession session;
  final MavenProject project;
  final PluginDescriptor plugin;
  final Configuration configuration;

  /** Whether the build has come to it, if only to skip it. If not, it is read from the POM. */
  final boolean hasStarted;

  /** A copy, since a project answers with those of the goal that is running. */
  final List<Artifact> artifacts;

  /** As they are before recording changes the argLine. */
  private final Facts facts;

  private final long started = System.currentTimeMillis();

  TestExecution(
      MavenSession session, MavenProject project, MojoExecution execution, boolean hasStarted) {
    this.session = session;
    this.project = project;
    this.hasStarted = hasStarted;
    plugin = execution.getMojoDescriptor().getPluginDescriptor();
    configuration = new Configuration(session, execution);
    artifacts = new ArrayList<>(project.getArtifacts());
    facts =
        new Facts()
            .with("goal", execution.getGoal())
            .with("id", execution.getExecutionId())
            .with("is_after_test_phase", Phases.isAfter(execution.getLifecyclePhase(), "test"))
            .with("version", plugin.getVersion())
            .with("has_started", hasStarted)
            .with("parameters", configuration.settings())
            .with("project_properties", project.getProperties())
            .with("user_properties", session.getUserProperties())
            .with(
                "local_repository",
                session.getRequest().getLocalRepositoryPath().getAbsolutePath());
  }

  static boolean isOne(ExecutionEvent event) {
    MojoExecution execution = event.getMojoExecution();
    String goal = execution.getArtifactId() + ":" + execution.getGoal();
    return goal.equals(SUREFIRE) || goal.equals(FAILSAFE);
  }

  /** Whether it is the goal that judges Failsafe's results. */
  static boolean isVerify(ExecutionEvent event) {
    MojoExecution execution = event.getMojoExecution();
    return execution.getArtifactId().equals("maven-failsafe-plugin")
        && execution.getGoal().equals("verify");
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

  /** As a run, with what else is known of the execution. */
  Facts describe(Facts more) {
    return new Facts()
        .with("started_unix_millis", started)
        .with("execution", new Facts().and(facts).and(more));
  }

  /** Whether Surefire or Failsafe has this version, or a later one. */
  boolean isAtLeast(String version) {
    return new ComparableVersion(plugin.getVersion()).compareTo(new ComparableVersion(version))
        >= 0;
  }

  boolean isSkipped() {
    return Stream.of("skip", "skipTests", "skipExec", "skipITs")
        .map(configuration::text)
        .anyMatch(Boolean::parseBoolean);
  }

  Path testClasses() {
    return pathOf("testClassesDirectory", project.getBuild().getTestOutputDirectory());
  }

  /** Failsafe's is the jar. */
  Path mainClassPathEntry() {
    return pathOf("classesDirectory", project.getBuild().getOutputDirectory());
  }

  Path path(String name) {
    return project.getBasedir().toPath().resolve(name).normalize();
  }

  private Path pathOf(String parameter, String usual) {
    String value = configuration.text(parameter);
    return path(value == null ? usual : value);
  }
}
