package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.codehaus.plexus.languages.java.jpms.JavaModuleDescriptor;
import org.codehaus.plexus.languages.java.jpms.LocationManager;
import org.codehaus.plexus.languages.java.jpms.ResolvePathRequest;
import org.codehaus.plexus.languages.java.jpms.ResolvePathsRequest;
import org.codehaus.plexus.languages.java.jpms.ResolvePathsResult;

/**
 * The tests' class path, split as Surefire does for a Java module, with the library that it uses.
 * The options are those of its {@code ModularClasspathForkConfiguration}.
 */
final class ModulePath {
  private static final String COMMONS = "org.junit.platform.commons";

  final List<Path> classPath = new ArrayList<>();

  /** Empty if the tests do not run as a module. */
  final List<Path> modulePath = new ArrayList<>();

  final List<String> options = new ArrayList<>();

  private final LocationManager locations = new LocationManager();
  private final TestExecution tests;
  private final Jvm jvm;

  private ModulePath(TestExecution tests, Jvm jvm) {
    this.tests = tests;
    this.jvm = jvm;
  }

  static ModulePath of(TestExecution tests, Jvm jvm, List<Path> entries) throws FirsthandException {
    ModulePath split = new ModulePath(tests, jvm);
    try {
      split.place(entries);
    } catch (IOException | UncheckedIOException e) {
      throw new FirsthandException("cannot read the modules of the tests' class path", e);
    }
    return split;
  }

  private void place(List<Path> entries) throws IOException {
    boolean isAllowed =
        jvm.hasModules()
            && tests.isAtLeast("2.21.0")
            && !tests.configuration().isFalse("useModulePath");
    JavaModuleDescriptor ofTests =
        isAllowed && tests.isAtLeast("3.0.0-M5") ? descriptorIn(tests.testClasses()) : null;
    JavaModuleDescriptor ofApplication =
        isAllowed ? descriptorIn(tests.mainClassPathEntry()) : null;
    if (ofTests != null) {
      runAsOwnModule(entries, ofTests);
    } else if (ofApplication != null) {
      runInsideApplication(entries, ofApplication);
    } else {
      classPath.addAll(entries);
    }
  }

  private void runAsOwnModule(List<Path> entries, JavaModuleDescriptor module) {
    modulePath.addAll(entries);
    addRootModules(module);
    if (entries.stream().anyMatch(entry -> entry.toString().contains("junit-platform-commons"))) {
      options.add("--add-opens=" + COMMONS + "/" + COMMONS + ".util=ALL-UNNAMED");
      options.add("--add-opens=" + COMMONS + "/" + COMMONS + ".logging=ALL-UNNAMED");
    }
  }

  private void runInsideApplication(List<Path> entries, JavaModuleDescriptor module)
      throws IOException {
    ResolvePathsResult<Path> result =
        locations.resolvePaths(
            ResolvePathsRequest.ofPaths(entries)
                .setModuleDescriptor(module)
                .setJdkHome(jvm.home())
                .setIncludeAllProviders(tests.isAtLeast("3.0.0-M6"))
                .setIncludeStatic(tests.isAtLeast("3.0.0-M7")));
    classPath.addAll(result.getClasspathElements());
    modulePath.addAll(result.getModulepathElements().keySet());

    options.add("--patch-module=" + module.name() + "=" + tests.testClasses());
    String access = tests.isAtLeast("3.0.0-M6") ? "--add-opens=" : "--add-exports=";
    for (String name : packagesIn(tests.testClasses())) {
      options.add(access + module.name() + "/" + name + "=ALL-UNNAMED");
    }
    options.add("--add-reads=" + module.name() + "=ALL-UNNAMED");
    addRootModules(module);
  }

  private void addRootModules(JavaModuleDescriptor module) {
    options.add("--add-modules=" + (tests.isAtLeast("3.2.0") ? "ALL-MODULE-PATH" : module.name()));
  }

  /** Null if the folder is no module. Surefire takes one that it cannot read for none, too. */
  private JavaModuleDescriptor descriptorIn(Path folder) {
    if (!Files.exists(folder.resolve("module-info.class"))) {
      return null;
    }
    try {
      ResolvePathRequest<Path> request = ResolvePathRequest.ofPath(folder).setJdkHome(jvm.home());
      return locations.resolvePath(request).getModuleDescriptor();
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  private static Set<String> packagesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".class"))
          .map(file -> folder.relativize(file.getParent()).toString())
          .filter(name -> !name.isEmpty() && !name.startsWith("META-INF"))
          .map(name -> name.replace(File.separatorChar, '.'))
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }
}
