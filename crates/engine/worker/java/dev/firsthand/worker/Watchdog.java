package dev.firsthand.worker;

import dev.firsthand.guard.DiskUse;
import dev.firsthand.guard.Policy;
import dev.firsthand.guard.Refusal;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds a job to its time and its share of the disk. Late work is interrupted, which ends work that
 * only waits. If it goes on all the same, the job is abandoned, and the JVM with it.
 */
public final class Watchdog {
  private static final long TICK_NANOS = 10_000_000;
  private static final Object LOCK = new Object();
  private static final AtomicLong MOST_BYTES = new AtomicLong();

  /** Null while no time is limited. */
  private static volatile Thread watched;

  /** By {@link System#nanoTime}. */
  private static final AtomicLong DEADLINE = new AtomicLong();

  private static volatile long graceNanos;
  private static volatile long lateSince;
  private static volatile boolean isLate;
  private static volatile boolean hasInterruptedFirst;
  private static volatile long allowedBytes = Long.MAX_VALUE;

  private Watchdog() {}

  /** The thread has {@code millis} for its work, and then {@code graceMillis} to give it up. */
  public static void start(Thread thread, long millis, long graceMillis) {
    synchronized (LOCK) {
      isLate = false;
      hasInterruptedFirst = false;
      graceNanos = graceMillis * 1_000_000;
      allow(millis);
      watched = thread;
    }
  }

  /** Gives the work this long from now on. Work that is late stays so. */
  public static void allow(long millis) {
    DEADLINE.set(System.nanoTime() + millis * 1_000_000);
  }

  /** Gives the work this much more. */
  public static void postpone(long nanos) {
    DEADLINE.addAndGet(nanos);
  }

  public static boolean isLate() {
    return isLate;
  }

  /** Says whether the work was late. This thread is not left interrupted. */
  public static boolean stop() {
    synchronized (LOCK) {
      watched = null;
      Thread.interrupted();
      return isLate;
    }
  }

  static void beginJob(long bytes) {
    allowedBytes = bytes;
    hasInterruptedFirst = false;
    MOST_BYTES.set(0);
  }

  /** Whether a refusal may be due to our interruption, as when a library logs that to a file. */
  static boolean hasInterruptedFirst() {
    return hasInterruptedFirst;
  }

  /** The most that the job's files have grown. Past its share, that is a refusal. */
  static long measureDisk() {
    long bytes = MOST_BYTES.accumulateAndGet(DiskUse.growth(), Math::max);
    if (bytes > allowedBytes) {
      Policy.refuse(new Refusal("write more than " + (allowedBytes >> 20) + " MB", "", false));
    }
    return bytes;
  }

  static void startThread() {
    Thread thread = new Thread(Watchdog::watch, "firsthand watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  private static void watch() {
    long nextLookAtDisk = System.nanoTime();
    while (true) {
      try {
        Thread.interrupted();
        LockSupport.parkNanos(TICK_NANOS);
        checkTime();
        long now = System.nanoTime();
        if (now - nextLookAtDisk >= 0 && Worker.isBusy()) {
          if (measureDisk() > allowedBytes) {
            Worker.abandon(Worker.REFUSED);
          }
          // With many files, looking must not take the job's time.
          nextLookAtDisk = now + 10 * (System.nanoTime() - now);
        }
      } catch (OutOfMemoryError | SecurityException e) {
        // The job's doing. It may be over at the next tick.
      }
    }
  }

  private static void checkTime() {
    boolean isHopeless;
    synchronized (LOCK) {
      long now = System.nanoTime();
      if (watched == null || (!isLate && now - DEADLINE.get() < 0)) {
        return;
      }
      if (!isLate) {
        lateSince = now;
        hasInterruptedFirst = !Policy.hasRefused();
      }
      isLate = true;
      isHopeless = now - lateSince >= graceNanos;
      if (!isHopeless) {
        Worker.tellServiceItIsLate();
        watched.interrupt();
      }
    }
    if (isHopeless) {
      Worker.abandon(Worker.TIMED_OUT);
    }
  }
}
