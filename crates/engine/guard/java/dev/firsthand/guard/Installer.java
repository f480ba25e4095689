package dev.firsthand.guard;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The Java agent that swaps in the rewritten classes of the JDK. {@code --patch-module} would do
 * too, but turns off class-data sharing, which doubles the time that a JVM takes to start.
 */
public final class Installer {
  private Installer() {}

  /** Each file of the folder is a class, under its binary name. */
  public static void premain(String folder, Instrumentation instrumentation)
      throws IOException, ClassNotFoundException, UnmodifiableClassException {
    // A hook must never be the first to need these, as loading a class may reach a hook.
    Guard.load();
    if (!System.getProperty("java.specification.version").startsWith("1.")) {
      Modules.letJdkReadGuard(instrumentation);
      Modules.openTestFrameworks(instrumentation);
    }
    File[] files = new File(folder).listFiles();
    ClassDefinition[] definitions = new ClassDefinition[files.length];
    for (int at = 0; at < files.length; at++) {
      Class<?> type = Class.forName(files[at].getName(), false, null);
      definitions[at] = new ClassDefinition(type, read(files[at]));
    }
    instrumentation.redefineClasses(definitions);
  }

  private static byte[] read(File file) throws IOException {
    byte[] bytes = new byte[(int) file.length()];
    try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
      in.readFully(bytes);
    }
    return bytes;
  }

  /** Is loaded only on a JVM with modules. */
  private static final class Modules {
    static void letJdkReadGuard(Instrumentation instrumentation) {
      instrumentation.redefineModule(
          Object.class.getModule(),
          Collections.singleton(Guard.class.getModule()),
          Collections.emptyMap(),
          Collections.emptyMap(),
          Collections.emptySet(),
          Collections.emptyMap());
    }

    /** The worker reaches them by reflection, also where they are on the module path. */
    static void openTestFrameworks(Instrumentation instrumentation) {
      Module worker = ClassLoader.getSystemClassLoader().getUnnamedModule();
      for (Module module : ModuleLayer.boot().modules()) {
        if (module.getName().startsWith("org.junit.") || module.getName().equals("org.testng")) {
          Map<String, Set<Module>> opens = new HashMap<>();
          for (String name : module.getPackages()) {
            opens.put(name, Collections.singleton(worker));
          }
          instrumentation.redefineModule(
              module,
              Collections.emptySet(),
              Collections.emptyMap(),
              opens,
              Collections.emptySet(),
              Collections.emptyMap());
        }
      }
    }
  }
}
