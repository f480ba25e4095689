package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.maven.toolchain.Toolchain;

/** How an execution of Surefire or Failsafe starts its JVMs, by the rules of its version. */
final class TestJvm {
  private static final String FORK_NUMBER = "${surefire.forkNumber}";

  /** Its older name. */
  private static final String THREAD_NUMBER = "${surefire.threadNumber}";

  private final Module module;
  private final TestExecution tests;
  private final Configuration configuration;

  /** The modules that share its report, whose code its tests are credited with. */
  private final List<Module> others;

  private Path chosenJava;
  private Jvm jvm;
  private Facts run;

  TestJvm(Module module, TestExecution tests, List<Module> others) {
    this.module = module;
    this.tests = tests;
    this.configuration = tests.configuration();
    this.others = others;
  }

  /** With the fault, if it cannot be recorded. It is kept, as recording changes the argLine. */
  Facts describeRun() {
    if (run == null) {
      List<String> options = tests.argLine();
      options.replaceAll(TestJvm::withOnePlaceholder);
      Facts described = describeCode();
      described.with("working_dir", withOnePlaceholder(tests.workingDirectory().toString()));
      run = tests.describe().with("jvm", described.with("jvm_options", options));
      try {
        described.and(describeStart(options));
      } catch (FirsthandException e) {
        run.with("fault", e.getMessage());
      }
    }
    return run;
  }

  /** The class folders of this build that the tests can load: their module's, and those it uses. */
  private Facts describeCode() {
    List<Object> classes = new ArrayList<>();
    List<Object> testClasses = new ArrayList<>(Collections.singleton(tests.testClasses()));
    (module.settings.isOn("testFixtures") ? testClasses : classes).add(tests.classes());
    Set<String> jars = tests.dependencies(false);
    Set<String> testJars = tests.dependencies(true);
    for (Module other : others) {
      String id = other.project.getGroupId() + ":" + other.project.getArtifactId();
      if (jars.contains(id) && !other.isPom()) {
        String folder = other.project.getBuild().getOutputDirectory();
        (other.settings.isOn("testFixtures") ? testClasses : classes).add(folder);
      }
      if (testJars.contains(id)) {
        testClasses.add(other.project.getBuild().getTestOutputDirectory());
      }
    }
    Sources sources = new Sources(tests.project());
    return new Facts()
        .with("classes", classes)
        .with("test_classes", testClasses)
        .with("sources", sources.main())
        .with("test_sources", sources.test())
        .with("release", sources.release())
        .with("encoding", sources.encoding());
  }

  private Facts describeStart(List<String> options) throws FirsthandException {
    requireKnownOptions(options);
    StepMojo.runAsGoal(module, tests.session(), () -> chosenJava = chooseJava());
    jvm = chosenJava == null ? Jvm.current() : Jvm.at(chosenJava);
    TestClassPath classPath = new TestClassPath(module, tests);
    ModulePath modules = ModulePath.of(tests, jvm, classPath.entries());
    applyAssertions(options);
    options.addAll(modules.options);
    Map<String, String> properties = systemProperties();
    if (modules.modulePath.isEmpty()) {
      properties.put("surefire.test.class.path", join(modules.classPath, File.pathSeparator));
    }
    List<Path> entries = new ArrayList<>(modules.classPath);
    entries.addAll(new ProviderClassPath(module, tests, classPath).entries());
    return new Facts()
        .with("java", jvm.executable())
        .with("agent", module.maven.natives(module, jvm).triedAgent())
        .with("classpath", entries)
        .with("module_path", modules.modulePath)
        .with("jvm_options", options)
        .with("properties", properties)
        .with("env", environment())
        .with("unset_env", configuration.list("excludedEnvironmentVariables"))
        .with("framework", providerProperties())
        .with("forks", forkCount());
  }

  private void requireKnownOptions(List<String> options) throws FirsthandException {
    if (tests.hasStarted() && !tests.forks()) {
      throw new FirsthandException(
          "with forkCount=0 (or forkMode=never) the tests run in Maven's own JVM; set forkCount to"
              + " 1 or more");
    }
    String line = String.join(" ", options).replace(FORK_NUMBER, "");
    if (!tests.hasStarted() && line.matches("(?s).*[$@]\\{.+}.*")) {
      throw new FirsthandException(
          "the argLine of "
              + module.project.getArtifactId()
              + " uses a property that only the lifecycle sets; put `"
              + (tests.isSurefire() ? "test" : "verify")
              + " -DskipTests` before this goal");
    }
  }

  /** Surefire sets the class loader's default after start-up, so it wins over a plain -ea. */
  private void applyAssertions(List<String> options) {
    boolean disabled = options.contains("-da") || options.contains("-disableassertions");
    if (configuration.isTrue("enableAssertions") && !disabled) {
      options.add(0, "-ea");
    } else {
      options.add("-da");
    }
  }

  /** From all the places that Surefire takes them from, a later one over an earlier. */
  private Map<String, String> systemProperties() {
    Map<String, String> all = new TreeMap<>(configuration.map("systemProperties"));
    putAll(all, systemPropertiesFile());
    all.putAll(configuration.map("systemPropertyVariables"));
    if (!configuration.isFalse("promoteUserPropertiesToSystemProperties")) {
      putAll(all, tests.session().getUserProperties());
    }
    all.put("basedir", tests.project().getBasedir().getAbsolutePath());
    File repository = tests.session().getRepositorySession().getLocalRepository().getBasedir();
    all.put("localRepository", repository.getAbsolutePath());
    all.replaceAll((name, value) -> withOnePlaceholder(value));
    return all;
  }

  private Properties systemPropertiesFile() {
    String file = configuration.text("systemPropertiesFile");
    Properties properties = new Properties();
    if (file != null) {
      try (InputStream stream = Files.newInputStream(tests.path(file))) {
        properties.load(stream);
      } catch (IOException | IllegalArgumentException e) {
        // Surefire warns of that itself, and goes on without the file.
        properties.clear();
      }
    }
    return properties;
  }

  private Map<String, String> environment() {
    Map<String, String> variables = configuration.map("environmentVariables");
    variables.replaceAll((name, value) -> withOnePlaceholder(value));
    if (chosenJava != null && tests.isAtLeast("3.0.0-M5")) {
      variables.putIfAbsent("JAVA_HOME", jvm.home().toString());
    }
    return variables;
  }

  /** What Surefire tells the test framework. */
  private Map<String, String> providerProperties() {
    Map<String, String> properties = configuration.map("properties");
    putIfSet(properties, "groups", configuration.text("groups"));
    putIfSet(properties, "excludegroups", configuration.text("excludedGroups"));
    putIfSet(properties, "objectfactory", configuration.text("objectFactory"));
    List<Path> suites =
        configuration.list("suiteXmlFiles").stream().map(tests::path).collect(Collectors.toList());
    // With -Dtest, Surefire does not read them.
    if (!suites.isEmpty() && configuration.text("test") == null) {
      properties.put("suiteXmlFiles", join(suites, "\n"));
    }
    return properties;
  }

  /** A count such as {@code 1.5C} is multiplied by the number of cores. */
  private int forkCount() {
    String count = configuration.text("forkCount");
    if (count == null || !count.matches("\\d*\\.?\\d+C?")) {
      return 1;
    }
    double number = Double.parseDouble(count.replace("C", ""));
    int cores = count.endsWith("C") ? Runtime.getRuntime().availableProcessors() : 1;
    return Math.max(1, (int) (number * cores));
  }

  /** Surefire's own setting, its own toolchain, or the build's. Null for Maven's JVM. */
  private Path chooseJava() {
    String java = configuration.text("jvm");
    if (java == null) {
      Toolchain toolchain = toolchain();
      java = toolchain == null ? null : toolchain.findTool("java");
    }
    return java == null ? null : Paths.get(java).toAbsolutePath();
  }

  private Toolchain toolchain() {
    Map<String, String> wanted = configuration.map("jdkToolchain");
    if (wanted.isEmpty()) {
      Toolchain ofTheBuild =
          module.maven.toolchains.getToolchainFromBuildContext("jdk", tests.session());
      if (ofTheBuild != null) {
        return ofTheBuild;
      }
      wanted =
          tests.hasStarted() ? Collections.emptyMap() : PlannedTests.toolchainOf(tests.project());
    }
    if (wanted.isEmpty()) {
      return null;
    }
    List<Toolchain> matches = module.maven.toolchains.getToolchains(tests.session(), "jdk", wanted);
    return matches.isEmpty() ? null : matches.get(0);
  }

  private static String withOnePlaceholder(String text) {
    return text.replace(THREAD_NUMBER, FORK_NUMBER);
  }

  private static void putAll(Map<String, String> target, Properties source) {
    source.stringPropertyNames().forEach(name -> target.put(name, source.getProperty(name)));
  }

  private static void putIfSet(Map<String, String> target, String name, String value) {
    if (value != null) {
      target.put(name, value);
    }
  }

  private static String join(List<Path> paths, String separator) {
    return paths.stream().map(Path::toString).collect(Collectors.joining(separator));
  }
}
