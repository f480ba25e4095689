package dev.firsthand.mutate;

import dev.firsthand.worker.Watchdog;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Gives a job back the time in which its thread could have run, but the machine was busy. */
final class CpuShortage {
  /** Most jobs are over sooner, and never pay for a look at the clocks. */
  private static final long WINDOW_NANOS = 200_000_000;

  /** The supervisor gives up on a JVM that is silent for a minute beyond its job's time. */
  private static final long MAX_NANOS = 45_000_000_000L;

  private final Thread thread;
  private long lastLook = System.nanoTime();
  private long windowStart = lastLook;

  /** For how much of this window the thread was ready to run. */
  private long runnableNanos;

  /** What {@link #workNanos} was as the window started; negative if that is not known. */
  private long workAtStart = -1;

  private long givenBack;

  CpuShortage(Thread thread) {
    this.thread = thread;
  }

  /** Is called again and again while the job runs. */
  void look() {
    long now = System.nanoTime();
    if (thread.getState() == Thread.State.RUNNABLE) {
      runnableNanos += now - lastLook;
    }
    lastLook = now;
    if (now - windowStart < WINDOW_NANOS) {
      return;
    }
    long work = workNanos();
    long worked = work - workAtStart;
    // A thread that waits for a socket counts as runnable too, but gets next to nothing done.
    boolean isComputing = workAtStart >= 0 && worked > runnableNanos / 100;
    long lost = Math.min(runnableNanos - worked, MAX_NANOS - givenBack);
    if (isComputing && lost > 0) {
      Watchdog.postpone(lost);
      givenBack += lost;
    }
    windowStart = now;
    workAtStart = work;
    runnableNanos = 0;
  }

  /** The thread's CPU time, and the pauses to collect its garbage. Negative if it is not known. */
  @SuppressWarnings("deprecation")
  private long workNanos() {
    try {
      long nanos = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
      if (nanos < 0) {
        return -1;
      }
      for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
        nanos += 1_000_000 * Math.max(collector.getCollectionTime(), 0);
      }
      return nanos;
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      // A test's security manager may forbid it, or a mutant may have filled the heap.
      return -1;
    }
  }
}
