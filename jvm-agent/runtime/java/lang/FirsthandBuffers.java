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

  /** Two places in row 0 that flag no chunk, for calls that never or always have news. */
  static final int ALWAYS_SET = 0;

  static final int NEVER_SET = CHUNKS;

  /**
   * Enough calls to have C2 compile a method while it has little else to do. Later its queue
   * favours methods with loops, and those that it has compiled before.
   */
  static final int WARM_UP_CALLS = 30_000;

  /** A watched call is given up after this many entries into other application methods. */
  private static final int MAX_WATCHED_ENTRIES = 4096;

  static final boolean[][] MAIN = newBuffer();

  /** Stands for a buffer that is not known. It has no rows, so one test for null finds both. */
  static final boolean[][] NOT_READY = new boolean[CHUNKS][];

  private static final Object LOCK = new Object();

  /**
   * Counts the watched calls, and is negative once buffers are per thread. Each method entry reads
   * this.
   */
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
    buffer[0] = new boolean[NEVER_SET + 1];
    buffer[0][ALWAYS_SET] = true;
    // A row that came later would be missing from the list.
    for (int chunk = 1; chunk < FirsthandThreadState.LISTED_ROWS; chunk++) {
      row(buffer, chunk);
    }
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

  @FirsthandForceInline
  static boolean isSet(boolean[] row, int index) {
    return row != null && row[index];
  }

  /** Keeps {@link #enterOwn} out of compiled code where only a watch now and then needs it. */
  @FirsthandDontInline
  static boolean[] enter(int chunk, int card) {
    return enterOwn(chunk, card);
  }

  /** Starts an application method in this thread's buffer. */
  @FirsthandForceInline
  static boolean[] enterOwn(int chunk, int card) {
    boolean[][] buffer = FirsthandThreadState.readyBuffer();
    boolean[] row = buffer[chunk];
    if (row == null) {
      return enterSlowPath(chunk, card);
    }
    buffer[0][chunk] = true;
    row[card] = true;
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
    return buffer != NOT_READY ? buffer : bufferOf(FirsthandThreadState.current());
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
    state.setReady(state.watched == 0 && buffer != null ? buffer : NOT_READY);
  }

  /** A scope began or ended, or buffers have just become per thread. */
  static void boundary(boolean nowPerThread) {
    synchronized (LOCK) {
      // A thread may come late with the answer that it got before the buffers were split.
      if (nowPerThread && !perThread) {
        slowPathRequests += Integer.MIN_VALUE;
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
      state.setReady(NOT_READY);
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
        use(state, state.buffer);
      }
    }
  }
}
