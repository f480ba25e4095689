package dev.firsthand.mutate;

import java.util.Arrays;

/**
 * Stops a loop that comes back to the same place with the same variables, by Brent's search for a
 * cycle. Only the loops of {@code closed_loops.rs} report here, for which that proves it endless.
 */
public final class LoopWatch {
  /** Watching slows a loop down, and one that ends has to do so in time. */
  private static final long MAX_TURNS = 20_000_000;

  /**
   * The variables are taken before a jump, which may go either way. Once they have come back three
   * times, it has twice gone the same way.
   */
  private static final int RETURNS_FOR_PROOF = 3;

  /** Null while no thread is watched. Only this one touches the other fields. */
  private static Thread watched;

  private static long turnsLeft;

  /** The variables of this turn, and then its place. */
  private static long[] values = new long[8];

  private static int valueCount;

  /** The values of an earlier turn since the loop was entered; null if there is none. */
  private static long[] saved;

  private static long turnsSinceEntry;
  private static int returns;

  private LoopWatch() {}

  /** Is called by that thread. Null ends the watch. */
  static void watch(Thread thread) {
    watched = thread;
    turnsLeft = MAX_TURNS;
    valueCount = 0;
    enter();
  }

  public static void enter() {
    if (isWatched()) {
      saved = null;
      turnsSinceEntry = 0;
    }
  }

  public static void add(long value) {
    if (isWatched()) {
      append(value);
    }
  }

  public static void turn(int place) {
    if (isWatched()) {
      append(place);
      compareWithSaved();
    }
  }

  private static boolean isWatched() {
    return watched != null && watched == Thread.currentThread();
  }

  private static void append(long value) {
    if (valueCount == values.length) {
      values = Arrays.copyOf(values, 2 * valueCount);
    }
    values[valueCount++] = value;
  }

  private static void compareWithSaved() {
    boolean isEndless = equalsSaved() && ++returns >= RETURNS_FOR_PROOF;
    if (Long.bitCount(++turnsSinceEntry) == 1) {
      saved = Arrays.copyOf(values, valueCount);
      returns = 0;
    }
    valueCount = 0;
    if (--turnsLeft <= 0 || isEndless) {
      watched = null;
    }
    if (isEndless) {
      StepBudget.stop();
    }
  }

  private static boolean equalsSaved() {
    boolean isEqual = saved != null && saved.length == valueCount;
    for (int at = 0; isEqual && at < valueCount; at++) {
      isEqual = saved[at] == values[at];
    }
    return isEqual;
  }
}
