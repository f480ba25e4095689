package java.lang;

/** What the runtime knows of one thread. It refers to no {@link Thread}, so it keeps none alive. */
final class FirsthandStrand {
  static final FirsthandUnsafe UNSAFE = FirsthandUnsafe.getUnsafe();

  /** {@link Thread#getId} can be overridden by code that has probes in it. */
  static final long THREAD_ID = threadIdOffset();

  /** The agent's numbers for the scope of the whole JVM, and for the one that nobody owns. */
  private static final int ROOT = 0;

  private static final int SHARED = 1;

  private static final FirsthandStrand[] RECENT = new FirsthandStrand[1024];
  private static final Inherited OWN = new Inherited();

  /** The scope that created the thread. */
  final int origin;

  long thread;

  /** The lane that the agent last named, if that still holds. */
  boolean[][] lane;

  /** The same, but null while a call is being watched. */
  boolean[][] ready;

  /** The site being watched plus one, the slot it may confirm, and the entries left to look at. */
  int watched;

  int expected;
  int patience;

  boolean inTask;
  boolean guest;
  FirsthandStrand nextGuest;

  static {
    FirsthandStrand nobody = new FirsthandStrand(SHARED);
    nobody.thread = -1;
    java.util.Arrays.fill(RECENT, nobody);
    OWN.set(new FirsthandStrand(ROOT));
  }

  FirsthandStrand(int origin) {
    this.origin = origin;
  }

  /** This thread's lane, or null if that takes more than a few loads to find. */
  @FirsthandInline
  static boolean[][] readyLane() {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    FirsthandStrand strand = RECENT[(int) thread & (RECENT.length - 1)];
    return strand.thread == thread ? strand.ready : null;
  }

  static FirsthandStrand current() {
    FirsthandStrand strand = OWN.get();
    strand.thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    int place = (int) strand.thread & (RECENT.length - 1);
    if (RECENT[place] != strand) {
      RECENT[place] = strand;
    }
    return strand;
  }

  private static long threadIdOffset() {
    try {
      return UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("tid"));
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  static final class Inherited extends InheritableThreadLocal<FirsthandStrand> {
    @Override
    protected FirsthandStrand initialValue() {
      return new FirsthandStrand(SHARED);
    }

    @Override
    protected FirsthandStrand childValue(FirsthandStrand parent) {
      return new FirsthandStrand(FirsthandAgent.spawning(parent.thread, parent.origin));
    }
  }
}
