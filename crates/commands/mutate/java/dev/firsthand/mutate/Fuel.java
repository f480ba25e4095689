package dev.firsthand.mutate;

import dev.firsthand.guard.Noticing;

/** Counts the steps of the project's code, which are its calls and the turns of its loops. */
public final class Fuel {
  /** After a stop, a test's tear-down still gets to run. */
  private static final int RESERVES = 8;

  private static final long RESERVE = 100_000;

  /** Steps that cost next to nothing are not held against a test before this time. */
  private static final long LEAST_NANOS = 200_000_000;

  private static final Error STOP = new Stop();

  private static long left = Long.MAX_VALUE;
  private static long given = Long.MAX_VALUE;
  private static long filledAt;
  private static int reserves;
  private static boolean isExact;
  private static volatile boolean ranOut;

  private Fuel() {}

  public static void step() {
    if (--left < 0) {
      stop();
    }
  }

  private static void stop() {
    if (!ranOut
        && (isExact ? Noticing.isInitialising() : System.nanoTime() - filledAt < LEAST_NANOS)) {
      given += RESERVE - left;
      left = RESERVE;
      return;
    }
    ranOut = true;
    if (reserves > 0) {
      reserves--;
      given += RESERVE - left;
      left = RESERVE;
    }
    throw STOP;
  }

  /** Stops after these steps however quick they are, unless that would spoil a class for good. */
  public static void fillExactly(long steps) {
    fill(steps);
    isExact = true;
    reserves = 0;
  }

  static void fill(long steps) {
    isExact = false;
    given = steps;
    left = steps;
    filledAt = System.nanoTime();
    reserves = RESERVES;
    ranOut = false;
  }

  /** Another thread may write the count back, so this is worth repeating. */
  static void drain() {
    given -= left;
    left = 0;
  }

  static long used() {
    return given - left;
  }

  public static boolean ranOut() {
    return ranOut;
  }

  private static final class Stop extends Error {
    private static final long serialVersionUID = 1;

    Stop() {
      super("Firsthand has stopped this mutant", null, false, false);
    }
  }
}
