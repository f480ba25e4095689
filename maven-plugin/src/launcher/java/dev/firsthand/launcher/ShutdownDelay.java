package dev.firsthand.launcher;

/**
 * While it is open, a JVM that is told to end, as by Ctrl-C, first lets a program finish. Else the
 * reports would be written only after the build has returned, and their summary would be lost.
 */
final class ShutdownDelay {
  /** The thread that waits for the program gets this long to log its reply. */
  private static final long MILLIS_TO_LOG = 1000;

  private final Thread hook;

  /**
   * @param stopProgram returns once the program has ended
   */
  ShutdownDelay(Runnable stopProgram) {
    Thread waiting = Thread.currentThread();
    hook = new Thread(() -> delay(stopProgram, waiting), "firsthand-shutdown");
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is ending already.
    }
  }

  private static void delay(Runnable stopProgram, Thread waiting) {
    stopProgram.run();
    try {
      waiting.join(MILLIS_TO_LOG);
    } catch (InterruptedException e) {
      // The JVM ends next.
    }
  }

  void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The hook is running.
    }
  }
}
