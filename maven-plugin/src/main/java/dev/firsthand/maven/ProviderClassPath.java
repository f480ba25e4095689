package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.model.Dependency;
import org.apache.maven.plugin.PluginManagerException;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;

/**
 * The launcher and the engines of the JUnit Platform that Surefire adds to the tests' class path by
 * itself. This follows {@code AbstractSurefireMojo.JUnitPlatformProviderInfo}, so it asks for the
 * same artifacts, and an offline build has them.
 */
final class ProviderClassPath {
  private static final String PROVIDER = "org.apache.maven.surefire:surefire-junit-platform";
  private static final String OTHER_PROVIDERS =
      "org\\.apache\\.maven\\.surefire:surefire-(junit3|junit4|junit47|testng)";
  private static final String COMMONS = "org.junit.platform:junit-platform-commons";
  private static final String ENGINE = "org.junit.platform:junit-platform-engine";
  private static final String LAUNCHER = "org.junit.platform:junit-platform-launcher";
  private static final String RUNNER = "org.junit.platform:junit-platform-runner";
  private static final String JUPITER_API = "org.junit.jupiter:junit-jupiter-api";
  private static final String JUPITER_ENGINE = "org.junit.jupiter:junit-jupiter-engine";
  private static final String VINTAGE_ENGINE = "org.junit.vintage:junit-vintage-engine";
  private static final String TESTNG_ENGINE = "org.junit.support:testng-engine";
  private static final String TESTNG_ENGINE_VERSION = "1.1.0";
  private static final String JUNIT4 = "junit:junit";
  private static final String TESTNG = "org.testng:testng";

  /** From this version on, JUnit 4 and TestNG run on the platform too. */
  private static final String PLATFORM_ONLY = "3.6.0-M1";

  private final Module module;
  private final TestExecution tests;
  private final TestClassPath classPath;
  private final Resolver resolver;

  /** The dependencies that the POM gives Surefire itself. Both maps are by group and artifact. */
  private final Map<String, Artifact> ofPlugin = new LinkedHashMap<>();

  private final Map<String, Artifact> added = new LinkedHashMap<>();

  ProviderClassPath(Module module, TestExecution tests, TestClassPath classPath) {
    this.module = module;
    this.tests = tests;
    this.classPath = classPath;
    this.resolver = new Resolver(module);
  }

  List<Path> entries() {
    try {
      collect();
    } catch (FirsthandException e) {
      // If Surefire needs that artifact, it is about to say so. If not, the report must not suffer.
      module.maven.log.debug(e);
    }
    List<Path> entries = new ArrayList<>();
    for (Artifact artifact : added.values()) {
      boolean isSurefire = artifact.getGroupId().startsWith("org.apache.maven");
      if (!isSurefire && !classPath.has(Resolver.nameOf(artifact))) {
        entries.add(artifact.getFile().toPath());
      }
    }
    return entries;
  }

  private void collect() throws FirsthandException {
    for (Dependency dependency : tests.plugin().getPlugin().getDependencies()) {
      for (Artifact artifact : resolver.forPlugin(dependency)) {
        ofPlugin.put(Resolver.nameOf(artifact), artifact);
      }
    }
    if (!usesPlatform()) {
      return;
    }
    if (tests.isAtLeast("2.22.0")) {
      add(resolver.forPlugin(Resolver.dependency(PROVIDER, tests.plugin().getVersion())));
    }
    if (ofPlugin.containsKey(ENGINE)) {
      added.putAll(ofPlugin);
    } else if (tests.isAtLeast("3.0.0-M4")) {
      addEnginesForJupiter();
    }
    if (tests.isAtLeast(PLATFORM_ONLY)) {
      addEnginesForOtherFrameworks();
    }
    if (tests.isAtLeast("3.0.0-M4")) {
      alignLauncher();
    }
  }

  private boolean usesPlatform() {
    if (ofPlugin.keySet().stream().anyMatch(name -> name.matches(OTHER_PROVIDERS))) {
      return false;
    }
    if (tests.isAtLeast(PLATFORM_ONLY) && (classPath.has(JUNIT4) || classPath.has(TESTNG))) {
      return true;
    }
    String sign = tests.isAtLeast("3.0.0-M4") ? COMMONS : ENGINE;
    return ofPlugin.containsKey(ENGINE) || classPath.has(sign) && !classPath.has(RUNNER);
  }

  private void addEnginesForJupiter() throws FirsthandException {
    if (!classPath.has(JUPITER_API) || classPath.has(JUPITER_ENGINE)) {
      return;
    }
    String version = classPath.find(JUPITER_API).getBaseVersion();
    add(resolve(JUPITER_ENGINE, version));
    boolean addsVintage = tests.isAtLeast("3.0.0-M5") && !tests.isAtLeast(PLATFORM_ONLY);
    if (addsVintage && classPath.has(JUNIT4) && !classPath.has(VINTAGE_ENGINE)) {
      add(resolve(VINTAGE_ENGINE, version));
    }
  }

  private void addEnginesForOtherFrameworks() throws FirsthandException {
    String junit = tests.configuration().map("properties").getOrDefault("junit", "");
    boolean runsJunit = junit.isEmpty() || Boolean.parseBoolean(junit);
    if (runsJunit && classPath.has(JUNIT4) && !isDeclared(VINTAGE_ENGINE)) {
      Artifact api = classPath.find(JUPITER_API);
      add(resolve(VINTAGE_ENGINE, api == null ? defaultJunitVersion() : api.getBaseVersion()));
    }
    if (classPath.has(TESTNG) && !isDeclared(TESTNG_ENGINE)) {
      add(resolve(TESTNG_ENGINE, TESTNG_ENGINE_VERSION));
    }
  }

  /** The launcher gets the version of the platform that the engines are built for. */
  private void alignLauncher() throws FirsthandException {
    Artifact platform = classPath.find(COMMONS);
    if (ofPlugin.containsKey(ENGINE)) {
      // Surefire's own dependency management may have changed its version.
      for (Artifact artifact : loadedSurefire().getArtifacts()) {
        if (Resolver.nameOf(artifact).equals(ENGINE)) {
          platform = artifact;
        }
      }
    }
    if (platform != null) {
      for (Artifact artifact : resolve(LAUNCHER, platform.getBaseVersion())) {
        added.replace(Resolver.nameOf(artifact), artifact);
      }
    }
  }

  private String defaultJunitVersion() throws FirsthandException {
    ClassLoader surefire = loadedSurefire().getClassRealm();
    Properties properties = new Properties();
    try (InputStream stream = surefire.getResourceAsStream("surefire.junit.version.properties")) {
      if (stream != null) {
        properties.load(stream);
      }
    } catch (IOException e) {
      throw new FirsthandException("cannot read " + tests.plugin().getId(), e);
    }
    // Surefire falls back on the same.
    return properties.getProperty("junit.version", "5.14.1");
  }

  /** Maven loads a plugin only just before it runs. */
  private PluginDescriptor loadedSurefire() throws FirsthandException {
    try {
      module.maven.plugins.getPluginRealm(tests.session(), tests.plugin());
    } catch (PluginManagerException | PluginResolutionException e) {
      throw new FirsthandException("cannot load " + tests.plugin().getId(), e);
    }
    return tests.plugin();
  }

  private boolean isDeclared(String name) {
    return classPath.has(name) || ofPlugin.containsKey(name);
  }

  private List<Artifact> resolve(String name, String version) throws FirsthandException {
    return resolver.forProject(Resolver.dependency(name, version));
  }

  private void add(Collection<Artifact> artifacts) {
    for (Artifact artifact : artifacts) {
      added.merge(Resolver.nameOf(artifact), artifact, ProviderClassPath::newer);
    }
  }

  private static Artifact newer(Artifact first, Artifact second) {
    ComparableVersion version = new ComparableVersion(first.getVersion());
    return version.compareTo(new ComparableVersion(second.getVersion())) > 0 ? first : second;
  }
}
