package dev.firsthand.sequences;

import dev.firsthand.worker.Session;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The time limit of the calls that one thread makes. */
public final class Deadline {
  private final Thread caller = Thread.currentThread();
  private final long limit;
  private final Consumer<String> lastWords;

  /** By {@link System#nanoTime}; null between calls. */
  private Long end;

  private boolean isLate;

  /** If a call costs the JVM, {@code lastWords} is told first: {@code Hung} or {@code Exited}. */
  public Deadline(long nanos, Consumer<String> lastWords) {
    limit = nanos;
    this.lastWords = lastWords;
    Session.daemon("firsthand timer", this::watch);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> abandon("Exited")));
  }

  public synchronized void start() {
    end = System.nanoTime() + limit;
    isLate = false;
    Thread.interrupted();
  }

  /** Says whether the call was late. */
  public synchronized boolean stop() {
    end = null;
    Thread.interrupted();
    return isLate;
  }

  /** A call that only waits gives up when it is interrupted. Any other costs the JVM. */
  private void watch() {
    while (true) {
      LockSupport.parkNanos(50_000_000);
      synchronized (this) {
        long over = end == null ? 0 : System.nanoTime() - end;
        if (over > limit) {
          abandon("Hung");
        } else if (over > 0 && !isLate) {
          isLate = true;
          caller.interrupt();
        }
      }
    }
  }

  private synchronized void abandon(String outcome) {
    try {
      if (end != null) {
        lastWords.accept(outcome);
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
