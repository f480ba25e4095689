package java.lang;

/**
 * One chunk of probe slots. The agent defines a copy of this class for each chunk, so that the JIT
 * compilers see the array as a constant and a probe becomes one store.
 *
 * <p>Each method is too long for C1 to inline, and short enough for C2. In C1's copies all threads
 * would count the same calls and branches, and fight over the cache lines of those counters.
 */
public final class FirsthandHits {
  private static final int CHUNK = Integer.parseInt("the chunk's number");
  private static final boolean[] HITS = FirsthandBuffers.row(FirsthandBuffers.MAIN, CHUNK);
  private static final boolean[] TOUCHED = FirsthandBuffers.MAIN[0];

  private FirsthandHits() {}

  /** The agent calls this once the class is defined. Slot 0 is neither a probe nor a card. */
  static void warmUp() {
    // On the slow path an entry would count as a watched one, or ask for the thread's buffer.
    for (int turn = 0;
        turn < FirsthandBuffers.WARM_UP_CALLS && FirsthandBuffers.slowPathRequests == 0;
        turn++) {
      enter();
      enter(0);
      mark(0);
    }
  }

  /** Starts an application method in a chunk that is always scanned. */
  public static boolean[] enter() {
    if (FirsthandBuffers.slowPathRequests == 0) {
      return HITS;
    }
    if (FirsthandBuffers.slowPathRequests < 0) {
      boolean[] row = FirsthandThreadState.readyRow(CHUNK);
      if (row != null) {
        return row;
      }
    }
    return FirsthandBuffers.enter(CHUNK, 0);
  }

  /** Starts an application method in a chunk that is scanned only where its cards are marked. */
  public static boolean[] enter(int card) {
    if (FirsthandBuffers.slowPathRequests == 0) {
      TOUCHED[CHUNK] = true;
      HITS[card] = true;
      return HITS;
    }
    if (FirsthandBuffers.slowPathRequests < 0) {
      return FirsthandBuffers.enterOwn(CHUNK, card);
    }
    return FirsthandBuffers.enter(CHUNK, card);
  }

  /** A probe in test code. */
  public static void mark(int index) {
    if (FirsthandBuffers.slowPathRequests >= 0) {
      HITS[index] = true;
      HITS[index >>> FirsthandBuffers.CARD_BITS] = true;
      TOUCHED[CHUNK] = true;
    } else if (!FirsthandBuffers.isSet(FirsthandThreadState.readyRow(CHUNK), index)) {
      FirsthandBuffers.mark(CHUNK << FirsthandBuffers.CHUNK_BITS | index);
    }
  }
}
