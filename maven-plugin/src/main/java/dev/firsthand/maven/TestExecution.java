package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/** One execution of Surefire or Failsafe that is about to start. */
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

  /** The JUnit Platform takes these settings from system properties too. */
  private static final String PLATFORM = "configurationParameters";

  /** The command line's properties that are the build's own, or that must not be stored. */
  private static final Pattern NOT_FOR_TESTS =
      Pattern.compile(
          "(?i)(firsthand|maven|style|sonar|gpg|surefire|failsafe)\\..*|argLine"
              + "|.*(passw|passphrase|secret|token|credential|key).*");

  private final MavenSession session;
  private final MavenProject project;
  private final MojoExecution execution;
  private final Configuration configuration;
  private final long started = System.currentTimeMillis();

  TestExecution(ExecutionEvent event) {
    session = event.getSession();
    project = event.getProject();
    execution = event.getMojoExecution();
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

  /** {@code surefire} or {@code failsafe}, then the execution's id if the user gave it one. */
  String runName() {
    String id = execution.getExecutionId().replaceAll("[^A-Za-z0-9_-]", "_");
    return id.matches("default(-test|-cli)?") ? plugin() : plugin() + "-" + id;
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
    return project.getArtifacts().stream()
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

  Path workingDirectory() {
    return path(firstFork(setting("workingDirectory", ".")));
  }

  List<Path> classPath() {
    List<Path> entries = new ArrayList<>();
    entries.add(testClasses());
    entries.add(path(setting("classesDirectory", classes().toString())));
    List<String> excludes = configuration.list("classpathDependencyExcludes");
    for (Artifact artifact : project.getArtifacts()) {
      if (artifact.getFile() != null
          && artifact.getArtifactHandler().isAddedToClasspath()
          && excludes.stream().noneMatch(pattern -> matches(pattern, artifact))) {
        entries.add(artifact.getFile().toPath());
      }
    }
    configuration.list("additionalClasspathElements").forEach(entry -> entries.add(path(entry)));
    return entries;
  }

  /** The options that give a JVM of ours what Surefire gives its own. */
  List<String> jvmOptions() {
    List<String> options = ArgLine.split(setting("argLine", ""), project.getProperties());
    if (configuration.isTrue("enableAssertions")) {
      options.add(0, "-ea");
    }
    options.add("-Dbasedir=" + project.getBasedir());
    systemProperties().forEach((key, value) -> options.add("-D" + key + "=" + value));
    options.replaceAll(TestExecution::firstFork);
    return options;
  }

  /** From all the places that Surefire takes them from, a later one over an earlier. */
  private Map<Object, Object> systemProperties() {
    Map<Object, Object> all = new TreeMap<>();
    Properties read = new Properties();
    try {
      read.load(new StringReader(configuration.map("properties").getOrDefault(PLATFORM, "")));
      String file = configuration.text("systemPropertiesFile");
      if (file != null) {
        read.load(new ByteArrayInputStream(Files.readAllBytes(path(file))));
      }
    } catch (IOException | IllegalArgumentException e) {
      // Surefire warns of that itself, and goes on without the file.
    }
    all.putAll(configuration.map("systemProperties"));
    all.putAll(read);
    all.putAll(configuration.map("systemPropertyVariables"));
    Properties given = session.getUserProperties();
    for (String name : given.stringPropertyNames()) {
      if (!NOT_FOR_TESTS.matcher(name).matches()) {
        all.put(name, given.getProperty(name));
      }
    }
    return all;
  }

  /** As {@code NAME=value}. */
  List<String> environment() {
    List<String> variables = new ArrayList<>();
    configuration.map("environmentVariables").forEach((k, v) -> variables.add(k + "=" + v));
    return variables;
  }

  /** Chosen as Surefire does: its own setting, its own toolchain, the build's, or Maven's JVM. */
  Jvm jvm(ToolchainManager toolchains) throws FirsthandException {
    String java = configuration.text("jvm");
    if (java == null) {
      Map<String, String> wanted = configuration.map("jdkToolchain");
      Toolchain toolchain =
          wanted.isEmpty()
              ? toolchains.getToolchainFromBuildContext("jdk", session)
              : toolchains.getToolchains(session, "jdk", wanted).stream().findFirst().orElse(null);
      java = toolchain == null ? null : toolchain.findTool("java");
    }
    return java == null ? Jvm.current() : Jvm.at(Paths.get(java).toAbsolutePath());
  }

  void addJvmOption(String option) throws FirsthandException {
    configuration.append("argLine", ArgLine.quote(option));
  }

  private String plugin() {
    return isSurefire() ? "surefire" : "failsafe";
  }

  private String setting(String parameter, String otherwise) {
    String value = configuration.text(parameter);
    return value == null ? otherwise : value;
  }

  private Path path(String name) {
    return project.getBasedir().toPath().resolve(name).normalize();
  }

  private static String firstFork(String text) {
    return text.replaceAll("\\$\\{surefire\\.(fork|thread)Number}", "1");
  }

  /** The pattern is {@code group:artifact} or a longer start of the id, with {@code *} in it. */
  private static boolean matches(String pattern, Artifact artifact) {
    String regex = Pattern.quote(pattern).replace("*", "\\E[^:]*\\Q");
    return artifact.getId().matches(regex + "(:.*)?");
  }
}
