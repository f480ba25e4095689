package dev.firsthand.worker;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarFile;

/** What the build's settings and the class path tell the test frameworks. */
final class FrameworkSetUp {
  private static final String LAUNCHER = "org.junit.platform.launcher.";

  /** All that a launcher loads by itself, besides engines. */
  private static final List<String> LAUNCHER_SERVICES =
      Arrays.asList(
          "LauncherSessionListener",
          "LauncherInterceptor",
          "LauncherDiscoveryListener",
          "PostDiscoveryFilter",
          "TestExecutionListener");

  /** The packages of the agents that are known to leave the frameworks as they are. */
  private static final List<String> NEUTRAL_AGENTS =
      Arrays.asList("dev.firsthand.", "org.jacoco.", "org.mockito.", "net.bytebuddy.agent.");

  private static FrameworkSetUp ofThisJvm;

  private final Map<String, String> settings;
  private final boolean hasLauncher = hasResource(LAUNCHER.replace('.', '/') + "Launcher.class");
  private final boolean hasLauncherServices = hasLauncher && findLauncherServices();
  private final boolean mayBeRewritten = hasResource("mockit/MockUp.class") || findOtherAgent();
  private final boolean hasPlatformParameters;

  private FrameworkSetUp(Map<String, String> settings) {
    this.settings = settings;
    // Jupiter's auto-detected extensions and default timeouts also have to be asked for in these.
    hasPlatformParameters =
        hasResource("junit-platform.properties")
            || !configurationParameters().isEmpty()
            || System.getProperties().stringPropertyNames().stream()
                .anyMatch(name -> name.startsWith("junit."));
  }

  /** It is read before the first test runs, so no test has changed the system properties. */
  static synchronized FrameworkSetUp ofThisJvm() {
    if (ofThisJvm == null) {
      ofThisJvm = new FrameworkSetUp(Worker.frameworkSettings());
    }
    return ofThisJvm;
  }

  boolean hasLauncher() {
    return hasLauncher;
  }

  /** Whether code other than JUnit's hears of a launcher's sessions, discoveries or tests. */
  boolean hasLauncherServices() {
    return hasLauncherServices;
  }

  /** Whether a test's own class says all there is to how JUnit 4 runs it. */
  boolean isJUnit4Untouched() {
    return !mayBeRewritten && listeners().isEmpty();
  }

  /** The same for the JUnit Platform. */
  boolean isPlatformUntouched() {
    return isJUnit4Untouched() && !hasLauncherServices && !hasPlatformParameters;
  }

  /** The names of listeners for JUnit 4 or TestNG. */
  List<String> listeners() {
    return split("listener", "[,\\s]+");
  }

  List<String> suiteXmlFiles() {
    return split("suiteXmlFiles", "\\R");
  }

  /** Null if the build has no such setting. */
  String setting(String name) {
    return settings.get(name);
  }

  /** Those that Surefire's provider for the Platform makes of its properties. */
  Map<String, String> configurationParameters() {
    Properties given = new Properties();
    try {
      given.load(new StringReader(settings.getOrDefault("configurationParameters", "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> parameters = new HashMap<>();
    for (String name : given.stringPropertyNames()) {
      parameters.put(name, given.getProperty(name));
    }
    if (hasResource("org/junit/support/testng/engine/TestNGTestEngine.class")) {
      for (String name : settings.keySet()) {
        if (name.startsWith("testng.")) {
          parameters.put(name, settings.get(name));
        }
      }
      copySetting("listener", "testng.listeners", parameters);
      copySetting("groups", "testng.groups", parameters);
      copySetting("excludegroups", "testng.excludedGroups", parameters);
    }
    return parameters;
  }

  private void copySetting(String name, String parameter, Map<String, String> parameters) {
    if (settings.containsKey(name)) {
      parameters.put(parameter, settings.get(name));
    }
  }

  private List<String> split(String setting, String separator) {
    String value = settings.get(setting);
    if (value == null) {
      return Collections.emptyList();
    }
    List<String> parts = new ArrayList<>(Arrays.asList(value.split(separator)));
    parts.removeIf(String::isEmpty);
    return parts;
  }

  private static boolean hasResource(String name) {
    return ClassLoader.getSystemResource(name) != null;
  }

  private static boolean findLauncherServices() {
    // A module names its services in its descriptor, which Java 8 has no means to read.
    if (System.getProperty("jdk.module.path") != null) {
      return true;
    }
    try {
      for (String service : LAUNCHER_SERVICES) {
        String file = "META-INF/services/" + LAUNCHER + service;
        for (URL providers : Collections.list(ClassLoader.getSystemResources(file))) {
          if (namesOtherProvider(providers)) {
            return true;
          }
        }
      }
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  /** The Platform's own listeners only write reports, and only if a parameter asks for them. */
  private static boolean namesOtherProvider(URL providers) throws IOException {
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(providers.openStream(), StandardCharsets.UTF_8))) {
      return reader
          .lines()
          .map(line -> line.replaceFirst("#.*", "").trim())
          .anyMatch(name -> !name.isEmpty() && !name.startsWith("org.junit.platform."));
    }
  }

  private static boolean findOtherAgent() {
    String prefix = "-javaagent:";
    try {
      for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
        if (option.startsWith(prefix) && !isNeutral(option.substring(prefix.length()))) {
          return true;
        }
      }
      return false;
    } catch (IOException | LinkageError | SecurityException e) {
      return true;
    }
  }

  private static boolean isNeutral(String jarAndOptions) throws IOException {
    try (JarFile jar = new JarFile(jarAndOptions.split("=", 2)[0])) {
      String premain = jar.getManifest().getMainAttributes().getValue("Premain-Class");
      return NEUTRAL_AGENTS.stream().anyMatch(premain::startsWith);
    }
  }
}
