package java.lang;

/**
 * Finds the arrays that a thread's hits go to.
 *
 * <p>A lane has a row of slots for each chunk, and in row 0 a flag for each chunk that was touched.
 * While tests run one after another there is only the main lane.
 */
final class FirsthandLanes {
  static final int CHUNK_BITS = 15;
  static final int CARD_BITS = 8;
  static final int INDEX_MASK = (1 << CHUNK_BITS) - 1;
  private static final int CHUNKS = 1024;

  /** A watched call is given up after this many entries into other application methods. */
  private static final int PATIENCE = 4096;

  static final boolean[][] MAIN = newLane();
  private static final Object LOCK = new Object();

  /** Not zero while lanes are per thread or any call is watched. Each method entry reads this. */
  static int attention;

  static volatile boolean perThread;

  /** The threads whose lane or watch holds only until the next test starts or ends. */
  private static FirsthandStrand guests;

  private static volatile int boundaries;

  private FirsthandLanes() {}

  static boolean[][] mainLane() {
    return MAIN;
  }

  static boolean[][] newLane() {
    boolean[][] lane = new boolean[CHUNKS][];
    lane[0] = new boolean[CHUNKS];
    return lane;
  }

  static boolean[] row(boolean[][] lane, int chunk) {
    if (lane[chunk] == null) {
      synchronized (lane) {
        if (lane[chunk] == null) {
          lane[chunk] = new boolean[1 << CHUNK_BITS];
        }
      }
    }
    return lane[chunk];
  }

  /**
   * Too long for the first JIT compiler to copy into every method, which would slow all warm-up.
   * The second one inlines it once it is hot.
   */
  static boolean[] enter(int chunk, int card) {
    boolean[][] lane = FirsthandStrand.readyLane();
    boolean[] row;
    if (lane == null || (row = lane[chunk]) == null) {
      return enterSlowly(chunk, card);
    }
    if (card != 0) {
      lane[0][chunk] = true;
      row[card] = true;
    }
    return row;
  }

  @FirsthandOutline
  private static boolean[] enterSlowly(int chunk, int card) {
    boolean[][] lane = MAIN;
    try {
      FirsthandStrand strand = FirsthandStrand.current();
      if (strand.watched != 0) {
        int answer = FirsthandAgent.entered(strand.watched - 1, strand.expected);
        if (answer != FirsthandAgent.WATCH || --strand.patience == 0) {
          stopWatching(strand);
        }
        if (answer >= 0) {
          mark(answer);
        }
      }
      boolean[][] own = laneOf(strand);
      row(own, chunk);
      lane = own;
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the hits are kept, though perhaps for another test.
    }
    lane[0][chunk] = true;
    lane[chunk][card] = true;
    return lane[chunk];
  }

  /** Sets a slot in this thread's lane. */
  @FirsthandOutline
  static void mark(int slot) {
    try {
      boolean[][] lane = currentLane();
      boolean[] row = row(lane, slot >>> CHUNK_BITS);
      row[slot & INDEX_MASK] = true;
      row[(slot & INDEX_MASK) >>> CARD_BITS] = true;
      lane[0][slot >>> CHUNK_BITS] = true;
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the call that this slot stands for is about to fail as well.
    }
  }

  static boolean isMarked(int slot) {
    return row(currentLane(), slot >>> CHUNK_BITS)[slot & INDEX_MASK];
  }

  private static boolean[][] currentLane() {
    if (!perThread) {
      return MAIN;
    }
    boolean[][] lane = FirsthandStrand.readyLane();
    return lane != null ? lane : laneOf(FirsthandStrand.current());
  }

  private static boolean[][] laneOf(FirsthandStrand strand) {
    boolean[][] lane = strand.lane;
    if (lane != null && strand.watched != 0) {
      return lane;
    }
    int seen = boundaries;
    if (lane == null) {
      lane = perThread ? FirsthandAgent.lane(strand.thread, strand.origin) : MAIN;
    }
    synchronized (LOCK) {
      if (lane != null && seen == boundaries) {
        use(strand, lane);
        addGuest(strand);
      }
    }
    return lane != null ? lane : MAIN;
  }

  private static void addGuest(FirsthandStrand strand) {
    if (!strand.guest) {
      strand.guest = true;
      strand.nextGuest = guests;
      guests = strand;
    }
  }

  static void use(FirsthandStrand strand, boolean[][] lane) {
    strand.lane = lane;
    strand.ready = strand.watched == 0 ? lane : null;
  }

  /** A scope began or ended, or lanes have just become per thread. */
  static void boundary(boolean nowPerThread) {
    synchronized (LOCK) {
      // A thread may come late with the answer that it got before the lanes were split.
      if (nowPerThread && !perThread) {
        attention++;
        perThread = true;
      }
      boundaries++;
      while (guests != null) {
        FirsthandStrand guest = guests;
        guests = guest.nextGuest;
        guest.nextGuest = null;
        guest.guest = false;
        if (!perThread) {
          // A watch on a thread that has since gone idle would keep all others on the slow path.
          stopWatching(guest);
        }
        use(guest, null);
      }
    }
  }

  /** Sends this thread's next entries into application code to the agent. */
  static void watch(int site, int expected) {
    FirsthandStrand strand = FirsthandStrand.current();
    synchronized (LOCK) {
      attention += strand.watched == 0 ? 1 : 0;
      strand.watched = site + 1;
      strand.ready = null;
      addGuest(strand);
    }
    strand.expected = expected;
    strand.patience = PATIENCE;
  }

  static void stopWatching(FirsthandStrand strand) {
    if (strand.watched != 0) {
      synchronized (LOCK) {
        attention -= strand.watched == 0 ? 0 : 1;
        strand.watched = 0;
        strand.ready = strand.lane;
      }
    }
  }
}
