package dev.firsthand.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says what {@code src/jdk.rs} needs to know of this JDK. */
public final class JdkFacts implements Service {
  public JdkFacts(Message setup) {}

  @Override
  public Object serve(Message request) throws IOException {
    copyClasses(request.texts("classes"), request.text("folder"));
    String version = System.getProperty("java.specification.version").replaceFirst("^1\\.", "");
    int feature = Integer.parseInt(version);
    Map<String, String> modules = new TreeMap<>();
    if (feature > 8 && !request.texts("module_path").isEmpty()) {
      Modules.listPackages(request.texts("module_path"), modules);
    }
    return Json.object(
        "feature", feature, "home", System.getProperty("java.home"), "modules", modules);
  }

  /** Those that it has, each into a file named for its position in the list. */
  private static void copyClasses(List<String> names, String folder) throws IOException {
    for (int at = 0; at < names.size(); at++) {
      try (InputStream in = ClassLoader.getSystemResourceAsStream(names.get(at) + ".class")) {
        if (in != null) {
          Files.copy(in, Paths.get(folder, Integer.toString(at)));
        }
      }
    }
  }

  /** Is loaded only on a JVM with modules. */
  private static final class Modules {
    static void listPackages(List<String> modulePath, Map<String, String> moduleByPackage) {
      Path[] entries = modulePath.stream().map(File::new).map(File::toPath).toArray(Path[]::new);
      for (ModuleReference module : ModuleFinder.of(entries).findAll()) {
        for (String name : module.descriptor().packages()) {
          moduleByPackage.putIfAbsent(name, module.descriptor().name());
        }
      }
    }
  }
}
