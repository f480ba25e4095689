package java.lang;

/**
 * The call sites that the running scope repeats, and that have nothing new to report. Needs one
 * buffer.
 */
final class FirsthandRepeats {
  /** Any more would make the table a humongous object under G1. Later sites take a longer way. */
  static final int SITES = 130_000;

  /** For each such site, the class of receiver that it has reported. */
  static final Object[] REPORTED = new Object[SITES];

  private static final int[] FILLED = new int[1024];
  private static volatile int filled;

  private FirsthandRepeats() {}

  static void remember(int site, FirsthandCalls.Target target) {
    if (site < SITES && REPORTED[site] == null && target.type != null && filled < FILLED.length) {
      synchronized (FILLED) {
        if (filled < FILLED.length) {
          FILLED[filled++] = site;
          // Asked once the site is listed: a boundary either comes first, or sees it and waits.
          REPORTED[site] = target.isDone() ? target.type : null;
        }
      }
    }
  }

  /** Follows everything that collects the main buffer, or ends its use. */
  static void forget() {
    if (filled != 0) {
      synchronized (FILLED) {
        for (int at = filled - 1; at >= 0; at--) {
          REPORTED[FILLED[at]] = null;
        }
        filled = 0;
      }
    }
  }
}
