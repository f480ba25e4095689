package dev.firsthand.guard;

/** Notices what is harmless here, but would tie a new test to its machine or moment. */
public final class Noticing {
  private static volatile boolean isOn;
  private static volatile String noticed;

  private Noticing() {}

  public static void turnOn() {
    isOn = true;
  }

  /** The first thing that was refused or noticed since the last call, or null. */
  public static String take() {
    Refusal refusal = Policy.takeRefusal();
    String first = refusal == null ? noticed : refusal.what;
    if (noticed != null) {
      noticed = null;
    }
    return first;
  }

  /** A search cannot afford a new JVM for each call that ends one. */
  public static void exit(String what) {
    if (isOn && !Guard.isExempt()) {
      throw Policy.refuse(new Refusal(what, "", false));
    }
  }

  /** A setting of the whole JVM, which later tests would inherit. */
  public static void keep(String what) {
    if (isOn && !isCalledByJdk() && !isInitialising()) {
      throw Policy.refuse(new Refusal(what, "", false));
    }
  }

  /** The JDK also does this for its own ends, as when it loads a class. */
  public static void look(String what) {
    if (isOn && !Guard.isExempt() && !isCalledByJdk()) {
      notice(what);
    }
  }

  public static void notice(String what) {
    if (isOn && noticed == null && !isInitialising()) {
      noticed = what;
    }
  }

  /** Of the method that has called the hook. Reflection only passes a call on. */
  private static boolean isCalledByJdk() {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    String caller = frames.length > 3 ? frames[3].getClassName() : "java.";
    boolean isJdks =
        caller.startsWith("java.") || caller.startsWith("jdk.") || caller.startsWith("sun.");
    return isJdks && !caller.contains(".reflect.");
  }

  /** What a class does once would else fall to whichever call comes first. */
  public static boolean isInitialising() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }
}
