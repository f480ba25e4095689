package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;

/** What a test task and Gradle give a test JVM. */
final class Launch implements Serializable {
  private static final long serialVersionUID = 1L;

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
    boolean isModule =
        test.getModularity().getInferModulePath().get()
            && test.getTestClassesDirs().getFiles().stream()
                .anyMatch(folder -> new File(folder, "module-info.class").isFile());
    File libraries =
        test.getOptions() instanceof JUnitPlatformOptions ? layout.gradleLibraries : null;
    facts.with("gradle", new Facts().with("libraries", libraries).with("runs_as_module", isModule));
    addEnvironment(test, layout.shell);
    if (test.getOptions() instanceof TestNGOptions) {
      facts.with("framework", testNg((TestNGOptions) test.getOptions(), test.getTemporaryDir()));
    }
    facts
        .with("java", java)
        .with("working_dir", test.getWorkingDir())
        .with("jvm_options", optionsOf(test))
        .with("classpath", test.getClasspath().getFiles())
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
}
