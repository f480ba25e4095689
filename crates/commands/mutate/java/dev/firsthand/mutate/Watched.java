package dev.firsthand.mutate;

import java.util.Map;
import java.util.concurrent.Callable;

/** Work on a world's thread that is stopped when its time is up. Its result is the answer. */
abstract class Watched implements Callable<Map<String, Object>> {
  /** By {@link System#nanoTime}. */
  volatile long deadline;

  volatile boolean isLate;

  final void allow(long millis) {
    deadline = System.nanoTime() + millis * 1_000_000;
  }

  /** Told from outside that the deadline has passed. */
  void timeIsUp() {
    isLate = true;
  }

  /** Told from outside what ended the work, such as a lack of memory inside the framework. */
  void brokeDown(Throwable cause) {}

  /** What to answer, given what the work returned; that is null if it did not return. */
  Map<String, Object> answer(Map<String, Object> result) {
    return isLate ? null : result;
  }

  /** Whether no mutant can have touched what it leaves behind. */
  boolean isClean() {
    return !isLate;
  }
}
