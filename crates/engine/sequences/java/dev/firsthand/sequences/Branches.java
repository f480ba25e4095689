package dev.firsthand.sequences;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What the probes of {@code src/branches} call. Only the executor's own thread is heard. */
public final class Branches {
  private static final BitSet TAKEN = new BitSet();
  private static Thread heard;

  private Branches() {}

  public static void take(int branch) {
    if (Thread.currentThread() == heard) {
      TAKEN.set(branch);
    }
  }

  static void clear() {
    heard = Thread.currentThread();
    TAKEN.clear();
  }

  static List<Integer> taken() {
    List<Integer> taken = new ArrayList<>();
    for (int at = TAKEN.nextSetBit(0); at >= 0; at = TAKEN.nextSetBit(at + 1)) {
      taken.add(at);
    }
    return taken;
  }
}
