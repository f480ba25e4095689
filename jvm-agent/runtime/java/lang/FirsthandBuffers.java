package java.lang;

/**
 * Finds the arrays that a thread's hits go to.
 *
 * <p>A buffer has a row of slots for each chunk, and in row 0 a flag for each chunk that was
 * touched. While tests run one after another there is only the main buffer.
 */
final class FirsthandBuffers {
  static final int CHUNK_BITS = 15;
  static final int CARD_BITS = 8;
  static final int INDEX_MASK = (1 << CHUNK_BITS) - 1;
  private static final int CHUNKS = 1024;

  /** A watched call is given up after this many entries into other application methods. */
  private static final int MAX_WATCHED_ENTRIES = 4096;

  static final boolean[][] MAIN = newBuffer();
  private static final Object LOCK = new Object();

  /** Not zero while buffers are per thread or any call is watched. Each method entry reads this. */
  static int slowPathRequests;

  static volatile boolean perThread;

  /** The threads whose buffer or watch holds only until the next test starts or ends. */
  private static FirsthandThreadState firstToReset;

  private static volatile int boundaries;

  private FirsthandBuffers() {}

  static boolean[][] mainBuffer() {
    return MAIN;
  }

  static boolean[][] newBuffer() {
    boolean[][] buffer = new boolean[CHUNKS][];
    buffer[0] = new boolean[CHUNKS];
    return buffer;
  }

  static boolean[] row(boolean[][] buffer, int chunk) {
    if (buffer[chunk] == null) {
      synchronized (buffer) {
        if (buffer[chunk] == null) {
          buffer[chunk] = new boolean[1 << CHUNK_BITS];
        }
      }
    }
    return buffer[chunk];
  }

  /**
   * Too long for the first JIT compiler to copy into every method, which would slow all warm-up.
   * The second one inlines it once it is hot.
   */
  static boolean[] enter(int chunk, int card) {
    boolean[][] buffer = FirsthandThreadState.readyBuffer();
    boolean[] row;
    if (buffer == null || (row = buffer[chunk]) == null) {
      return enterSlowPath(chunk, card);
    }
    if (card != 0) {
      buffer[0][chunk] = true;
      row[card] = true;
    }
    return row;
  }

  @FirsthandDontInline
  private static boolean[] enterSlowPath(int chunk, int card) {
    boolean[][] buffer = MAIN;
    try {
      FirsthandThreadState state = FirsthandThreadState.current();
      if (state.watched != 0) {
        int answer = FirsthandAgent.entered(state.watched - 1, state.expected);
        if (answer != FirsthandAgent.WATCH || --state.entriesLeft == 0) {
          stopWatching(state);
        }
        if (answer >= 0) {
          mark(answer);
        }
      }
      boolean[][] own = bufferOf(state);
      row(own, chunk);
      buffer = own;
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the hits are kept, though perhaps for another test.
    }
    buffer[0][chunk] = true;
    buffer[chunk][card] = true;
    return buffer[chunk];
  }

  /** Sets a slot in this thread's buffer. */
  @FirsthandDontInline
  static void mark(int slot) {
    try {
      boolean[][] buffer = currentBuffer();
      boolean[] row = row(buffer, slot >>> CHUNK_BITS);
      row[slot & INDEX_MASK] = true;
      row[(slot & INDEX_MASK) >>> CARD_BITS] = true;
      buffer[0][slot >>> CHUNK_BITS] = true;
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the call that this slot stands for is about to fail as well.
    }
  }

  static boolean isMarked(int slot) {
    return row(currentBuffer(), slot >>> CHUNK_BITS)[slot & INDEX_MASK];
  }

  private static boolean[][] currentBuffer() {
    if (!perThread) {
      return MAIN;
    }
    boolean[][] buffer = FirsthandThreadState.readyBuffer();
    return buffer != null ? buffer : bufferOf(FirsthandThreadState.current());
  }

  private static boolean[][] bufferOf(FirsthandThreadState state) {
    boolean[][] buffer = state.buffer;
    if (buffer != null && state.watched != 0) {
      return buffer;
    }
    int seen = boundaries;
    if (buffer == null) {
      buffer = perThread ? FirsthandAgent.buffer(state.thread, state.origin) : MAIN;
    }
    synchronized (LOCK) {
      if (buffer != null && seen == boundaries) {
        use(state, buffer);
        resetAtBoundary(state);
      }
    }
    return buffer != null ? buffer : MAIN;
  }

  private static void resetAtBoundary(FirsthandThreadState state) {
    if (!state.needsReset) {
      state.needsReset = true;
      state.nextToReset = firstToReset;
      firstToReset = state;
    }
  }

  static void use(FirsthandThreadState state, boolean[][] buffer) {
    state.buffer = buffer;
    state.ready = state.watched == 0 ? buffer : null;
  }

  /** A scope began or ended, or buffers have just become per thread. */
  static void boundary(boolean nowPerThread) {
    synchronized (LOCK) {
      // A thread may come late with the answer that it got before the buffers were split.
      if (nowPerThread && !perThread) {
        slowPathRequests++;
        perThread = true;
      }
      boundaries++;
      while (firstToReset != null) {
        FirsthandThreadState state = firstToReset;
        firstToReset = state.nextToReset;
        state.nextToReset = null;
        state.needsReset = false;
        if (!perThread) {
          // A watch on a thread that has since gone idle would keep all others on the slow path.
          stopWatching(state);
        }
        use(state, null);
      }
    }
  }

  /** Sends this thread's next entries into application code to the agent. */
  static void watch(int site, int expected) {
    FirsthandThreadState state = FirsthandThreadState.current();
    synchronized (LOCK) {
      slowPathRequests += state.watched == 0 ? 1 : 0;
      state.watched = site + 1;
      state.ready = null;
      resetAtBoundary(state);
    }
    state.expected = expected;
    state.entriesLeft = MAX_WATCHED_ENTRIES;
  }

  static void stopWatching(FirsthandThreadState state) {
    if (state.watched != 0) {
      synchronized (LOCK) {
        slowPathRequests -= state.watched == 0 ? 0 : 1;
        state.watched = 0;
        state.ready = state.buffer;
      }
    }
  }
}
