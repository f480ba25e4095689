package dev.firsthand.mutate;

import java.util.concurrent.Callable;

/** Work on an isolated loader's thread, under the watchdog. */
interface Job extends Callable<Object> {
  /** The time that it has until it asks for more. */
  long initialTimeoutMillis();

  /** Told from outside that the time is up. */
  default void onTimeout() {}

  /** Told from outside what ended the work, such as a lack of memory inside the framework. */
  default void onCrash(Throwable cause) {}

  /** What to report, given what the work returned; that is null if it did not return in time. */
  default Object report(Object result) {
    return result;
  }

  /** Whether no mutant can have touched what it leaves behind. */
  default boolean isClean() {
    return true;
  }
}
