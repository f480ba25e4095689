package java.lang;

/**
 * One chunk of probe slots. The agent defines a copy of this class for each chunk, so that the JIT
 * compilers see the array as a constant and a probe becomes one store.
 */
public final class FirsthandHits {
  private static final int CHUNK = Integer.parseInt("the chunk's number");
  private static final boolean[] HITS = FirsthandLanes.row(FirsthandLanes.MAIN, CHUNK);
  private static final boolean[] TOUCHED = FirsthandLanes.MAIN[0];

  private FirsthandHits() {}

  /** Starts an application method in a chunk that is always scanned. */
  @FirsthandInline
  public static boolean[] enter() {
    return FirsthandLanes.attention == 0 ? HITS : FirsthandLanes.enter(CHUNK, 0);
  }

  /** Starts an application method in a chunk that is scanned only where its cards are marked. */
  @FirsthandInline
  public static boolean[] enter(int card) {
    if (FirsthandLanes.attention != 0) {
      return FirsthandLanes.enter(CHUNK, card);
    }
    TOUCHED[CHUNK] = true;
    HITS[card] = true;
    return HITS;
  }

  /** A probe in test code. */
  @FirsthandInline
  public static void mark(int index) {
    if (FirsthandLanes.attention != 0) {
      FirsthandLanes.mark(CHUNK << FirsthandLanes.CHUNK_BITS | index);
    } else {
      TOUCHED[CHUNK] = true;
      HITS[index >>> FirsthandLanes.CARD_BITS] = true;
      HITS[index] = true;
    }
  }
}
