package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;

/** What a test task and Gradle give a test JVM. */
final class Launch implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String DESCRIPTOR = "module-info.class";
  private static final String[] PLATFORM_JARS = {
    "junit-platform-launcher", "junit-platform-engine", "junit-platform-commons"
  };

  final Facts facts = new Facts();
  final File java;
  final boolean hasApplication;
  final String classRoots;

  /** The variables that the tests inherit from a {@link Shell} that is gone. Never stored. */
  final HashMap<String, String> fromEarlierShell = new HashMap<>();

  Launch(Test test, Module module, Module.TestTask task, Layout layout) {
    java = test.getJavaLauncher().get().getExecutablePath().getAsFile();
    TestedCode code = new TestedCode(test, module, task, layout);
    hasApplication = code.application.classes.stream().anyMatch(File::exists);
    classRoots = code.classRoots();
    List<String> options = optionsOf(test);
    // Gradle's default for its workers, which the task does not list.
    if (options.stream().noneMatch(option -> option.startsWith("-Xmx"))) {
      options.add(0, "-Xmx512m");
    }
    addPaths(test, layout, options);
    addEnvironment(test, layout.shell);
    if (test.getOptions() instanceof TestNGOptions) {
      facts.with("framework", testNg((TestNGOptions) test.getOptions(), test.getTemporaryDir()));
    }
    facts
        .with("java", java)
        .with("working_dir", test.getWorkingDir())
        .with("jvm_options", options)
        .with("properties", new Facts().with("org.gradle.test.worker", "${surefire.forkNumber}"))
        .with("classes", code.application.classes)
        .with("test_classes", code.tests.classes)
        .with("sources", code.application.sources)
        .with("test_sources", code.tests.sources)
        .with("release", task.release)
        .with("encoding", task.encoding);
  }

  /** With heap sizes, assertions, system properties and what other plugins add. */
  static List<String> optionsOf(Test test) {
    try {
      return new ArrayList<>(test.getAllJvmArgs());
    } catch (RuntimeException e) {
      // A provider may need what a doFirst makes. If it is broken, Gradle will say so itself.
      return new ArrayList<>();
    }
  }

  private void addPaths(Test test, Layout layout, List<String> options) {
    List<File> classPath = new ArrayList<>(test.getClasspath().getFiles());
    List<File> modulePath = new ArrayList<>();
    List<File> ofGradle = new ArrayList<>();
    if (test.getOptions() instanceof JUnitPlatformOptions) {
      ofGradle = platformOfGradle(classPath, layout.gradleLibraries);
    }
    if (test.getModularity().getInferModulePath().get()
        && test.getTestClassesDirs().getFiles().stream().anyMatch(Launch::isModule)) {
      classPath.stream().filter(Launch::isModule).forEach(modulePath::add);
      classPath.removeAll(modulePath);
      modulePath.addAll(ofGradle);
      options.add("--add-modules=ALL-MODULE-PATH");
    } else {
      classPath.addAll(ofGradle);
    }
    facts.with("classpath", classPath).with("module_path", modulePath);
  }

  /** Gradle 8 adds its own copy of each part of the platform that the build does not declare. */
  private static List<File> platformOfGradle(List<File> classPath, File libraries) {
    List<File> added = new ArrayList<>();
    for (String name : PLATFORM_JARS) {
      if (classPath.stream().anyMatch(entry -> entry.getName().startsWith(name))) {
        continue;
      }
      for (File folder : new File[] {libraries, new File(libraries, "plugins")}) {
        File[] jars = folder.listFiles(jar -> jar.getName().startsWith(name));
        Collections.addAll(added, jars == null ? new File[0] : jars);
      }
    }
    return added;
  }

  /** Only what the build sets or removes. Workers inherit the rest, as the tests do. */
  private void addEnvironment(Test test, Shell configuredIn) {
    Map<String, String> inherited = Shell.variables();
    Map<String, String> set = new TreeMap<>();
    Set<String> removed = new TreeSet<>(inherited.keySet());
    for (Map.Entry<String, Object> variable : test.getEnvironment().entrySet()) {
      String name = variable.getKey();
      String value = String.valueOf(variable.getValue());
      removed.remove(name);
      if (value.equals(inherited.get(name))) {
        continue;
      }
      if (configuredIn.had(name, value)) {
        fromEarlierShell.put(name, value);
      } else {
        set.put(name, value);
      }
    }
    facts.with("env", set).with("unset_env", removed);
  }

  /** By the names that Surefire has for the same settings. */
  private static Facts testNg(TestNGOptions options, File temporaryFolder) {
    return new Facts()
        .with("listener", join(options.getListeners(), ","))
        .with("groups", join(options.getIncludeGroups(), ","))
        .with("excludegroups", join(options.getExcludeGroups(), ","))
        // A suite from suiteXmlBuilder is written to the file that Gradle itself writes it to.
        .with("suiteXmlFiles", join(options.getSuites(temporaryFolder), "\n"))
        .with("configfailurepolicy", options.getConfigFailurePolicy());
  }

  /** Null if there are none. */
  private static String join(Collection<?> values, String separator) {
    String text = values.stream().map(String::valueOf).collect(Collectors.joining(separator));
    return values.isEmpty() ? null : text;
  }

  /** As Gradle decides it when it infers the module path. */
  private static boolean isModule(File entry) {
    if (!entry.isFile()) {
      return new File(entry, DESCRIPTOR).isFile();
    }
    try (JarFile jar = new JarFile(entry, false)) {
      Manifest manifest = jar.getManifest();
      return manifest != null
              && manifest.getMainAttributes().getValue("Automatic-Module-Name") != null
          || jar.stream()
              .anyMatch(file -> file.getName().matches("(META-INF/versions/\\d+/)?" + DESCRIPTOR));
    } catch (IOException e) {
      return false;
    }
  }
}
