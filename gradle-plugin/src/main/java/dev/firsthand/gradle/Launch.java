package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.JacocoFiles;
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

/** What a test task and Gradle give a test JVM, as options of {@code firsthand prepare}. */
final class Launch implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String DESCRIPTOR = "module-info.class";
  private static final String[] PLATFORM_JARS = {
    "junit-platform-launcher", "junit-platform-engine", "junit-platform-commons"
  };

  final Arguments arguments = new Arguments();
  final File java;
  final ArrayList<File> testClasses;

  /** The variables that the tests inherit from a {@link Shell} that is gone. Never stored. */
  final HashMap<String, String> fromEarlierShell = new HashMap<>();

  Launch(Test test, Module module, Module.TestTask task, Layout layout, List<String> options) {
    java = test.getJavaLauncher().get().getExecutablePath().getAsFile();
    testClasses = new ArrayList<>(task.code.classes);
    testClasses.addAll(test.getTestClassesDirs().getFiles());
    arguments
        .option("data", module.data)
        .option("run", task.run)
        .option("root", layout.root)
        .option("working-dir", test.getWorkingDir())
        .option("property", "org.gradle.test.worker=" + Arguments.FORK_NUMBER);
    addOptions(options);
    addPaths(test, layout);
    addEnvironment(test, layout.shell);
    if (test.getOptions() instanceof TestNGOptions) {
      addTestNg((TestNGOptions) test.getOptions(), test.getTemporaryDir());
    }
  }

  private void addOptions(List<String> options) {
    // Gradle's default for its workers, which the task does not list.
    if (options.stream().noneMatch(option -> option.startsWith("-Xmx"))) {
      arguments.option("jvm-option", "-Xmx512m");
    }
    for (String option : options) {
      // Further JVMs must not write JaCoCo's data or wait for a debugger.
      if (!JacocoFiles.isAgent(option) && !option.matches("-(agentlib:|Xrun)jdwp.*")) {
        arguments.option("jvm-option", option);
      }
    }
  }

  private void addPaths(Test test, Layout layout) {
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
      arguments.option("jvm-option", "--add-modules=ALL-MODULE-PATH");
    } else {
      classPath.addAll(ofGradle);
    }
    arguments.each("classpath", classPath).each("module-path", modulePath);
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
    arguments.pairs("env", set).each("unset-env", removed);
  }

  /** By the names that Surefire has for the same settings. */
  private void addTestNg(TestNGOptions options, File temporaryFolder) {
    addSetting("listener", options.getListeners(), ",");
    addSetting("groups", options.getIncludeGroups(), ",");
    addSetting("excludegroups", options.getExcludeGroups(), ",");
    // A suite from suiteXmlBuilder is written to the file that Gradle itself writes it to.
    addSetting("suiteXmlFiles", options.getSuites(temporaryFolder), "\n");
    arguments.option("framework", "configfailurepolicy=" + options.getConfigFailurePolicy());
  }

  private void addSetting(String name, Collection<?> values, String separator) {
    if (!values.isEmpty()) {
      String text = values.stream().map(String::valueOf).collect(Collectors.joining(separator));
      arguments.option("framework", name + "=" + text);
    }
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
