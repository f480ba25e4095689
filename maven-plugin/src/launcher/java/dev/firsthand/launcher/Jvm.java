package dev.firsthand.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.Properties;

/** A {@code java} executable, and the platform that its libraries must be built for. */
public final class Jvm {
  private final Path executable;
  private final Path home;
  private final boolean hasModules;
  private final String os;
  private final String architecture;

  private Jvm(Path executable, Properties properties) {
    this.executable = executable;
    Path runtime = Paths.get(properties.getProperty("java.home", ""));
    // In a JDK 8, java.home is the JRE inside it.
    this.home = runtime.endsWith("jre") ? runtime.getParent() : runtime;
    this.hasModules = !properties.getProperty("java.specification.version", "").startsWith("1.");
    this.os = os(properties.getProperty("os.name", "unknown"));
    this.architecture = architecture(properties.getProperty("os.arch", "unknown"));
  }

  /** The JVM that runs the build. */
  public static Jvm current() {
    String name = File.separatorChar == '\\' ? "java.exe" : "java";
    return new Jvm(Paths.get(System.getProperty("java.home"), "bin", name), System.getProperties());
  }

  /** Another JVM, which is asked, since it may be emulated: an Intel JDK on an ARM Mac, say. */
  public static Jvm at(Path executable) throws FirsthandException {
    Output settings =
        Output.of(
            new ProcessBuilder(executable.toString(), "-XshowSettings:properties", "-version"), "");
    if (settings.exitCode != 0) {
      throw new FirsthandException(executable + " does not start: " + settings.summary());
    }
    Properties properties = new Properties();
    for (String line : settings.err) {
      String[] pair = line.trim().split(" = ", 2);
      if (pair.length == 2) {
        properties.setProperty(pair[0], pair[1]);
      }
    }
    return new Jvm(executable, properties);
  }

  /** What {@code JAVA_HOME} is for it. */
  public Path home() {
    return home;
  }

  /** Whether it is Java 9 or later. */
  public boolean hasModules() {
    return hasModules;
  }

  public Path executable() {
    return executable;
  }

  /** The name of the folder with the native files, such as {@code linux-x86_64}. */
  String platform() {
    return os + "-" + architecture + (os.equals("linux") && usesMusl() ? "-musl" : "");
  }

  String cliName() {
    return os.equals("windows") ? "firsthand.exe" : "firsthand";
  }

  String agentName() {
    if (os.equals("windows")) {
      return "firsthand_agent.dll";
    }
    return "libfirsthand_agent" + (os.equals("macos") ? ".dylib" : ".so");
  }

  /** An ELF file names its dynamic loader right after the program headers. */
  private boolean usesMusl() {
    byte[] start = new byte[4096];
    try (InputStream file = Files.newInputStream(executable)) {
      return new String(start, 0, Math.max(0, file.read(start)), ISO_8859_1).contains("/ld-musl-");
    } catch (IOException e) {
      // A wrong guess is caught when the agent is tried out.
      return false;
    }
  }

  private static String os(String name) {
    String lower = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    return lower.startsWith("windows") ? "windows" : lower.startsWith("mac") ? "macos" : lower;
  }

  private static String architecture(String name) {
    return name.equals("amd64") ? "x86_64" : name.equals("arm64") ? "aarch64" : name;
  }
}
