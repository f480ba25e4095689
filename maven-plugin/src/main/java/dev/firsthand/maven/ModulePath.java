package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.codehaus.plexus.languages.java.jpms.JavaModuleDescriptor;
import org.codehaus.plexus.languages.java.jpms.LocationManager;
import org.codehaus.plexus.languages.java.jpms.ResolvePathRequest;
import org.codehaus.plexus.languages.java.jpms.ResolvePathsRequest;
import org.codehaus.plexus.languages.java.jpms.ResolvePathsResult;

/**
 * The tests' class path, split as Surefire does for a Java module, with the library that it uses.
 */
final class ModulePath {
  final List<Path> classPath = new ArrayList<>();
  final List<Path> modulePath = new ArrayList<>();

  /** The module that the tests run as, or inside; or null. */
  final Facts module;

  private final LocationManager locations = new LocationManager();

  ModulePath(TestExecution tests, Jvm jvm, List<Path> entries) throws FirsthandException {
    boolean isAllowed =
        jvm.hasModules()
            && tests.isAtLeast("2.21.0")
            && !"false".equals(tests.configuration.text("useModulePath"));
    JavaModuleDescriptor ofTests =
        isAllowed && tests.isAtLeast("3.0.0-M5") ? descriptorIn(tests.testClasses(), jvm) : null;
    JavaModuleDescriptor found =
        isAllowed && ofTests == null ? descriptorIn(tests.mainClassPathEntry(), jvm) : ofTests;
    module =
        found == null
            ? null
            : new Facts().with("name", found.name()).with("is_of_tests", ofTests != null);
    if (found == null || ofTests != null) {
      (found == null ? classPath : modulePath).addAll(entries);
      return;
    }
    try {
      ResolvePathsResult<Path> result =
          locations.resolvePaths(
              ResolvePathsRequest.ofPaths(entries)
                  .setModuleDescriptor(found)
                  .setJdkHome(jvm.home())
                  .setIncludeAllProviders(tests.isAtLeast("3.0.0-M6"))
                  .setIncludeStatic(tests.isAtLeast("3.0.0-M7")));
      classPath.addAll(result.getClasspathElements());
      modulePath.addAll(result.getModulepathElements().keySet());
    } catch (IOException e) {
      throw new FirsthandException("cannot read the modules of the tests' class path", e);
    }
  }

  /** Null if the folder is no module. Surefire takes one that it cannot read for none, too. */
  private JavaModuleDescriptor descriptorIn(Path folder, Jvm jvm) {
    try {
      ResolvePathRequest<Path> request = ResolvePathRequest.ofPath(folder).setJdkHome(jvm.home());
      boolean isModule = Files.exists(folder.resolve("module-info.class"));
      return isModule ? locations.resolvePath(request).getModuleDescriptor() : null;
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }
}
