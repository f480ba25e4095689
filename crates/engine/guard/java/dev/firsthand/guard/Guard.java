package dev.firsthand.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * What the rewritten classes of the JDK call first. It is renamed into {@code java.lang} and runs
 * while the JVM starts, so it has no nested class and no lambda.
 */
public final class Guard {
  /** The first thing that was refused or noticed since this was cleared. */
  public static volatile String touched;

  /** Whether to notice what is harmless here, but would tie a test to its machine or moment. */
  public static volatile boolean isNoticing;

  private Guard() {}

  public static void forbid(String what) {
    if (!isOurs()) {
      refuse(what);
    }
  }

  /** The path is a {@code File} or a {@code Path}. */
  public static void change(String what, Object path) {
    if (path == null || isOurs()) {
      return;
    }
    if (!isScratch(path instanceof File ? (File) path : new File(path.toString()))) {
      refuse(what);
    }
    notice(what);
  }

  /** The mode is that of a {@code RandomAccessFile}, or a set of options. */
  public static void open(String what, Object path, Object mode) {
    boolean writes = mode instanceof String && !mode.equals("r");
    if (mode instanceof Set) {
      Set<?> options = (Set<?>) mode;
      writes =
          options.contains(StandardOpenOption.WRITE)
              || options.contains(StandardOpenOption.APPEND)
              || options.contains(StandardOpenOption.DELETE_ON_CLOSE);
    }
    if (writes) {
      change(what, path);
    }
  }

  /** Null stands for the temporary folder. */
  public static void createIn(String what, Object folder) {
    change(what, folder == null ? new File(System.getProperty("java.io.tmpdir")) : folder);
  }

  /** A setting of the whole JVM, which later tests would inherit. */
  public static void keep(String what) {
    if (isNoticing && !isCalledByJdk() && !isInitialising()) {
      refuse(what);
    }
  }

  /** The JDK also does this for its own ends, as when it loads a class. */
  public static void look(String what) {
    if (isNoticing && !isCalledByJdk()) {
      notice(what);
    }
  }

  public static void notice(String what) {
    if (isNoticing && touched == null && !isInitialising()) {
      touched = what;
    }
  }

  private static void refuse(String what) {
    touched = what;
    throw new SecurityException("Firsthand's guard does not let generated calls " + what);
  }

  private static boolean isScratch(File file) {
    try {
      String scratch = new File(System.getProperty("firsthand.scratch")).getCanonicalPath();
      return file.getCanonicalPath().startsWith(scratch + File.separator);
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Whether Firsthand itself asks, on a stack without a call of the project's or a generated one.
   */
  private static boolean isOurs() {
    boolean isOurs = false;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      if (!isJdks(name)) {
        isOurs =
            name.startsWith("dev.firsthand.") && !name.startsWith("dev.firsthand.sequences.Call");
        if (!isOurs) {
          return false;
        }
      }
    }
    return isOurs;
  }

  /** Of the method that has called the guard. Reflection only passes a call on. */
  private static boolean isCalledByJdk() {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    String caller = frames.length > 3 ? frames[3].getClassName() : "java.";
    return isJdks(caller) && !caller.contains(".reflect.");
  }

  /** What a class does once would else fall to whichever call comes first. */
  private static boolean isInitialising() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJdks(String name) {
    return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.");
  }
}
