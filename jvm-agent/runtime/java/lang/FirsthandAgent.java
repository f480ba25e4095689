package java.lang;

/**
 * The agent's native side, where all decisions are made.
 *
 * <p>The runtime lives in {@code java.lang} because every class loader and module can see that
 * package. Its classes only cache the agent's answers. Those that rewritten code calls never throw.
 */
final class FirsthandAgent {
  /** Bits in the answer to {@link #event}. */
  static final int PER_THREAD = 1;

  static final int IN_TASK = 2;

  /** Answers about a call, besides the slot to mark. */
  static final int NOTHING = -1;

  static final int WATCH = -2;

  /** Added to a slot that may be marked only once the callee has been seen to start. */
  static final int CONFIRM = 1 << 30;

  /** Added to an answer of {@link #use} that will always be the same for that name. */
  static final int LASTING = 1 << 30;

  static {
    bind();
  }

  private FirsthandAgent() {}

  /** Binds the other methods now, as the first call of one may find the stack full. */
  private static native void bind();

  static native int event(
      int event, Object first, Object second, Object third, long thread, int origin);

  /** The slot of the dependency that a hook has come across; 0 if it is none. */
  static native int use(
      int event, Object first, Object second, int number, long thread, int origin);

  /** The buffer that this thread's hits go to now. */
  static native boolean[][] buffer(long thread, int origin);

  /** The origin of a thread that this one is creating. */
  static native int spawning(long thread, int origin);

  /** What a call site reaches on this receiver, or through this reflected member. */
  static native int resolve(int site, Object receiver, Object member);

  /** Whether the method being entered is what a watched site called; {@link #WATCH} if not yet. */
  static native int entered(int site, int expected);

  /** The slot to mark if the test sent what this handler starts to handle. */
  static native int handling(int handler, long thread);

  static native void sending(Object sent, int point);
}
