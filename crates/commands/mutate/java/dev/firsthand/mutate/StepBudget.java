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

  /**
   * A class whose initialiser is stopped is lost to its loader, so that gets at least this long.
   */
  private static final long INITIALISER_NANOS = 200_000_000;

  private static final Error STOP = new Stop();

  private static long left = Long.MAX_VALUE;
  private static long granted = Long.MAX_VALUE;
  private static long setAtNanos;

  /** Steps that cost next to nothing are not held against a test before this time. */
  private static long freeNanos;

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
    if (isExact) {
      return Noticing.isInitialising();
    }
    long nanos = System.nanoTime() - setAtNanos;
    return nanos < freeNanos || (nanos < INITIALISER_NANOS && Noticing.isInitialising());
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
    set(steps, 0);
  }

  static void set(long steps, long freeMillis) {
    isExact = false;
    freeNanos = freeMillis * 1_000_000;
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

  /** Stops the code that calls this, however many steps it has left. */
  static void stop() {
    revoke();
    isExhausted = true;
    extendOrStop();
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
