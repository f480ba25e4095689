package dev.firsthand.maven;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The class folders of this build that some tests can load: their module's, and those it uses. */
final class TestedCode {
  final List<Path> classes = new ArrayList<>();
  final List<Path> testClasses = new ArrayList<>();

  TestedCode(FirsthandMojo own, TestExecution tests) {
    testClasses.add(tests.testClasses());
    add(tests.classes(), own.testFixtures);
    Set<String> jars = tests.dependencies(false);
    Set<String> testJars = tests.dependencies(true);
    for (FirsthandMojo module : own.modules()) {
      String id = module.project.getGroupId() + ":" + module.project.getArtifactId();
      if (jars.contains(id)) {
        add(module.classes(), module.testFixtures);
      }
      if (testJars.contains(id)) {
        add(Paths.get(module.project.getBuild().getTestOutputDirectory()), true);
      }
    }
  }

  private void add(Path folder, boolean isTestCode) {
    if (Files.isDirectory(folder)) {
      (isTestCode ? testClasses : classes).add(folder);
    }
  }
}
