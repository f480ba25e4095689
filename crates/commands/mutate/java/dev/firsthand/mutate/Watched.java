package dev.firsthand.mutate;

import java.util.concurrent.Callable;

/** Work on a world's thread, under the watchdog. */
interface Watched extends Callable<Object> {
  /** The time that it has until it asks for more. */
  long firstMillis();

  /** Told from outside that the time is up. */
  default void timeIsUp() {}

  /** Told from outside what ended the work, such as a lack of memory inside the framework. */
  default void brokeDown(Throwable cause) {}

  /** What to answer, given what the work returned; that is null if it did not return in time. */
  default Object answer(Object result) {
    return result;
  }

  /** Whether no mutant can have touched what it leaves behind. */
  default boolean isClean() {
    return true;
  }
}
