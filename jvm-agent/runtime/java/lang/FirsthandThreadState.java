package java.lang;

/** What the runtime knows of one thread. It refers to no {@link Thread}, so it keeps none alive. */
final class FirsthandThreadState {
  static final FirsthandUnsafe UNSAFE = FirsthandUnsafe.getUnsafe();

  /** {@link Thread#getId} can be overridden by code that has probes in it. */
  static final long THREAD_ID = threadIdOffset();

  /** The agent's numbers for the scope of the whole JVM, and for the one that nobody owns. */
  private static final int ROOT = 0;

  private static final int SHARED = 1;

  /** The first rows of the first threads' ready buffers are also listed by the thread's id. */
  static final int LISTED_ROWS = 4;

  private static final int LISTED_THREADS = 4096;
  private static final boolean[][] READY_ROWS = new boolean[LISTED_THREADS * LISTED_ROWS][];

  private static final FirsthandThreadState[] RECENT = new FirsthandThreadState[1024];
  private static final Inherited OWN = new Inherited();

  /** The scope that created the thread. */
  final int origin;

  long thread;

  /** The buffer that the agent last named, if that still holds. */
  boolean[][] buffer;

  /** The same, but {@code NOT_READY} if there is none or a call is being watched. */
  private boolean[][] ready = FirsthandBuffers.NOT_READY;

  /** The site being watched plus one, the slot it may confirm, and the entries left to look at. */
  int watched;

  int expected;
  int entriesLeft;

  boolean inTask;
  boolean needsReset;
  FirsthandThreadState nextToReset;

  static {
    FirsthandThreadState nobody = new FirsthandThreadState(SHARED);
    nobody.thread = -1;
    java.util.Arrays.fill(RECENT, nobody);
    OWN.set(new FirsthandThreadState(ROOT));
  }

  FirsthandThreadState(int origin) {
    this.origin = origin;
  }

  void setReady(boolean[][] buffer) {
    ready = buffer;
    for (int chunk = 0; chunk < LISTED_ROWS && thread < LISTED_THREADS; chunk++) {
      READY_ROWS[(int) thread * LISTED_ROWS + chunk] = buffer[chunk];
    }
  }

  /** A row of {@link #readyBuffer}, or null. A listed one takes one load instead of three. */
  @FirsthandForceInline
  static boolean[] readyRow(int chunk) {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    if (chunk < LISTED_ROWS && thread < LISTED_THREADS) {
      return READY_ROWS[(int) thread * LISTED_ROWS + chunk];
    }
    return readyBuffer()[chunk];
  }

  /** This thread's buffer, or {@code NOT_READY} if that takes more than a few loads to find. */
  @FirsthandForceInline
  static boolean[][] readyBuffer() {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    FirsthandThreadState state = RECENT[(int) thread & (RECENT.length - 1)];
    return state.thread == thread ? state.ready : FirsthandBuffers.NOT_READY;
  }

  static FirsthandThreadState current() {
    FirsthandThreadState state = OWN.get();
    state.thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    int place = (int) state.thread & (RECENT.length - 1);
    if (RECENT[place] != state) {
      RECENT[place] = state;
    }
    return state;
  }

  private static long threadIdOffset() {
    try {
      return UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("tid"));
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  static final class Inherited extends InheritableThreadLocal<FirsthandThreadState> {
    @Override
    protected FirsthandThreadState initialValue() {
      return new FirsthandThreadState(SHARED);
    }

    @Override
    protected FirsthandThreadState childValue(FirsthandThreadState parent) {
      return new FirsthandThreadState(FirsthandAgent.spawning(parent.thread, parent.origin));
    }
  }
}
