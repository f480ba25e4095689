package dev.firsthand.guard;

import java.io.File;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How far the files that a job writes have grown. Their sizes also show mapped and copied data. */
public final class DiskUse {
  /** What even an empty file costs. */
  private static final long BLOCK = 4096;

  private static final Map<String, Long> FIRST_SIZES = new ConcurrentHashMap<>();

  private DiskUse() {}

  static void beginJob() {
    FIRST_SIZES.clear();
    boolean wasExempt = Guard.exempt();
    try {
      for (String path : Handles.openFiles()) {
        follow(path);
      }
    } finally {
      Guard.endExemption(wasExempt);
    }
  }

  static void follow(String path) {
    if (!FIRST_SIZES.containsKey(path)) {
      FIRST_SIZES.put(path, new File(path).length());
    }
  }

  /** In bytes, since the job began. */
  public static long growth() {
    long growth = 0;
    boolean wasExempt = Guard.exempt();
    try {
      for (Map.Entry<String, Long> first : FIRST_SIZES.entrySet()) {
        File file = new File(first.getKey());
        if (file.exists()) {
          growth += BLOCK + Math.max(file.length() - first.getValue(), 0);
        }
      }
    } catch (SecurityException e) {
      // A test's security manager; the next look may come after it.
    } finally {
      Guard.endExemption(wasExempt);
    }
    return growth;
  }
}
