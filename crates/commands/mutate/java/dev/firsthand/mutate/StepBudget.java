package dev.firsthand.mutate;

import dev.firsthand.guard.Noticing;

/**
 * Counts the steps of the project's code, which are its calls and the turns of its loops, and stops
 * code that takes too many.
 */
public final class StepBudget {
  /** After a stop, a test's tear-down still gets to run on so many extensions. */
  private static final int EXTENSIONS = 8;

  private static final long EXTENSION_STEPS = 100_000;

  /** Steps that cost next to nothing are not held against a test before this time. */
  private static final long MIN_NANOS = 200_000_000;

  private static final Error STOP = new Stop();

  private static long left = Long.MAX_VALUE;
  private static long granted = Long.MAX_VALUE;
  private static long setAtNanos;
  private static int extensionsLeft;
  private static boolean isExact;
  private static volatile boolean isExhausted;

  private StepBudget() {}

  public static void step() {
    if (--left < 0) {
      extendOrStop();
    }
  }

  private static void extendOrStop() {
    if (!isExhausted && isTooEarlyToStop()) {
      extend();
      return;
    }
    isExhausted = true;
    if (extensionsLeft > 0) {
      extensionsLeft--;
      extend();
    }
    throw STOP;
  }

  private static boolean isTooEarlyToStop() {
    return isExact ? Noticing.isInitialising() : System.nanoTime() - setAtNanos < MIN_NANOS;
  }

  private static void extend() {
    granted += EXTENSION_STEPS - left;
    left = EXTENSION_STEPS;
  }

  /** Stops after these steps however quick they are, unless that would spoil a class for good. */
  public static void setExactly(long steps) {
    set(steps);
    isExact = true;
    extensionsLeft = 0;
  }

  static void set(long steps) {
    isExact = false;
    granted = steps;
    left = steps;
    setAtNanos = System.nanoTime();
    extensionsLeft = EXTENSIONS;
    isExhausted = false;
  }

  /** Takes all steps away. Another thread may write the count back, so this is worth repeating. */
  static void revoke() {
    granted -= left;
    left = 0;
  }

  static long used() {
    return granted - left;
  }

  public static boolean isExhausted() {
    return isExhausted;
  }

  private static final class Stop extends Error {
    private static final long serialVersionUID = 1;

    Stop() {
      super("Firsthand has stopped this mutant", null, false, false);
    }
  }
}
