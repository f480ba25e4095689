package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.JacocoFiles;
import dev.firsthand.launcher.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.maven.toolchain.Toolchain;

/** How an execution of Surefire or Failsafe starts its JVMs, by the rules of its version. */
final class TestJvm {
  /** The older name of {@link Arguments#FORK_NUMBER}. */
  private static final String THREAD_NUMBER = "${surefire.threadNumber}";

  private final FirsthandMojo module;
  private final TestExecution tests;
  private final Configuration configuration;

  private Jvm jvm;
  private Arguments arguments;

  TestJvm(FirsthandMojo module, TestExecution tests) {
    this.module = module;
    this.tests = tests;
    this.configuration = tests.configuration();
  }

  TestExecution tests() {
    return tests;
  }

  Jvm jvm() throws FirsthandException {
    if (jvm == null) {
      Path chosen = chosenJava();
      jvm = chosen == null ? Jvm.current() : Jvm.at(chosen);
    }
    return jvm;
  }

  /** The options of {@code firsthand prepare}. They are kept, as recording changes the argLine. */
  Arguments arguments() throws FirsthandException {
    if (arguments == null) {
      arguments = describe();
    }
    return arguments;
  }

  private Arguments describe() throws FirsthandException {
    TestClassPath classPath = new TestClassPath(module, tests);
    ModulePath modules = ModulePath.of(tests, jvm(), classPath.entries());

    List<String> options = tests.argLine();
    // Further JVMs must not write into the user's JaCoCo data.
    options.removeIf(JacocoFiles::isAgent);
    applyAssertions(options);
    options.addAll(modules.options);
    options.replaceAll(TestJvm::withOnePlaceholder);

    Map<String, String> properties = systemProperties();
    if (modules.modulePath.isEmpty()) {
      properties.put("surefire.test.class.path", join(modules.classPath, File.pathSeparator));
    }
    return new Arguments()
        .each("classpath", modules.classPath)
        .each("classpath", new ProviderClassPath(module, tests, classPath).entries())
        .each("module-path", modules.modulePath)
        .each("jvm-option", options)
        .pairs("property", properties)
        .pairs("env", environment())
        .each("unset-env", configuration.list("excludedEnvironmentVariables"))
        .pairs("framework", providerProperties())
        .option("forks", forkCount())
        .option("working-dir", withOnePlaceholder(tests.workingDirectory().toString()));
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
      putAll(all, module.session.getUserProperties());
    }
    all.put("basedir", tests.project().getBasedir().getAbsolutePath());
    File repository = module.session.getRepositorySession().getLocalRepository().getBasedir();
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

  private Map<String, String> environment() throws FirsthandException {
    Map<String, String> variables = configuration.map("environmentVariables");
    variables.replaceAll((name, value) -> withOnePlaceholder(value));
    if (chosenJava() != null && tests.isAtLeast("3.0.0-M5")) {
      variables.putIfAbsent("JAVA_HOME", jvm().home().toString());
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
  private Path chosenJava() {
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
      Toolchain ofTheBuild = module.toolchains.getToolchainFromBuildContext("jdk", tests.session());
      if (ofTheBuild != null) {
        return ofTheBuild;
      }
      wanted =
          tests.hasStarted() ? Collections.emptyMap() : PlannedTests.toolchainOf(tests.project());
    }
    if (wanted.isEmpty()) {
      return null;
    }
    List<Toolchain> matches = module.toolchains.getToolchains(tests.session(), "jdk", wanted);
    return matches.isEmpty() ? null : matches.get(0);
  }

  private static String withOnePlaceholder(String text) {
    return text.replace(THREAD_NUMBER, Arguments.FORK_NUMBER);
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
