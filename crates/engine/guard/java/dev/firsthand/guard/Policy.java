package dev.firsthand.guard;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** What the current job may do outside the scratch copy, and what it has done. */
public final class Policy {
  public enum Mode {
    /** The project's tests run unchanged: all is allowed, and noted. */
    WATCH,
    /** Only what is in the footprint, and ports that the JVM has opened for itself. */
    ENFORCE,
    /** Nothing. */
    MADE_UP
  }

  private static final Set<Access> SEEN = ConcurrentHashMap.newKeySet();
  private static final AtomicReference<Refusal> REFUSAL = new AtomicReference<>();

  private static volatile Mode mode = Mode.MADE_UP;
  private static volatile Set<Access> allowed = Collections.emptySet();

  private Policy() {}

  public static void beginJob(Mode newMode, Set<Access> footprint) {
    mode = newMode;
    allowed = footprint;
    // A thread of an earlier job may have been refused since.
    REFUSAL.set(null);
    DiskUse.beginJob();
  }

  static Mode mode() {
    return mode;
  }

  /** The first since the last call, or null. */
  public static Refusal takeRefusal() {
    return REFUSAL.get() == null ? null : REFUSAL.getAndSet(null);
  }

  public static boolean hasRefused() {
    return REFUSAL.get() != null;
  }

  /** All since the last call, and what is still open from before. */
  public static List<Access> takeAccesses() {
    List<Access> accesses = new ArrayList<>(SEEN);
    accesses.forEach(SEEN::remove);
    accesses.addAll(Handles.open());
    return accesses;
  }

  static void note(Access access) {
    if (mode != Mode.MADE_UP) {
      SEEN.add(access);
    }
  }

  static boolean isInFootprint(Access access) {
    if (allowed.contains(access)) {
      return true;
    }
    String pattern = allowed.isEmpty() ? null : access.pattern();
    return pattern != null && allowed.contains(new Access(access.kind, pattern));
  }

  static void require(Access access) {
    require(access, access.target);
  }

  /** {@code shown} is the target that a user is told of. */
  static void require(Access access, String shown) {
    if (mode != Mode.WATCH && !isInFootprint(access)) {
      throw refuse(new Refusal(access.kind.phrase, shown, false));
    }
    note(access);
  }

  /** It counts even if the exception is caught. */
  public static SecurityException refuse(Refusal refusal) {
    REFUSAL.compareAndSet(null, refusal);
    return new SecurityException("Firsthand's guard does not let this code " + refusal.what);
  }
}
