package java.lang;

/**
 * One chunk of probe slots. The agent defines a copy of this class for each chunk, so that the JIT
 * compilers see the array as a constant and a probe becomes one store.
 */
public final class FirsthandHits {
  private static final int CHUNK = Integer.parseInt("the chunk's number");
  private static final boolean[] HITS = FirsthandBuffers.row(FirsthandBuffers.MAIN, CHUNK);
  private static final boolean[] TOUCHED = FirsthandBuffers.MAIN[0];

  private FirsthandHits() {}

  /** Starts an application method in a chunk that is always scanned. */
  @FirsthandForceInline
  public static boolean[] enter() {
    return FirsthandBuffers.slowPathRequests == 0 ? HITS : FirsthandBuffers.enter(CHUNK, 0);
  }

  /** Starts an application method in a chunk that is scanned only where its cards are marked. */
  @FirsthandForceInline
  public static boolean[] enter(int card) {
    if (FirsthandBuffers.slowPathRequests != 0) {
      return FirsthandBuffers.enter(CHUNK, card);
    }
    TOUCHED[CHUNK] = true;
    HITS[card] = true;
    return HITS;
  }

  /** A probe in test code. */
  @FirsthandForceInline
  public static void mark(int index) {
    if (FirsthandBuffers.slowPathRequests != 0) {
      FirsthandBuffers.mark(CHUNK << FirsthandBuffers.CHUNK_BITS | index);
    } else {
      TOUCHED[CHUNK] = true;
      HITS[index >>> FirsthandBuffers.CARD_BITS] = true;
      HITS[index] = true;
    }
  }
}
