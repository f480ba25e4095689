package java.lang;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/** What test code calls before each of its calls that may reach application code. */
public final class FirsthandCalls {
  private static final Object NO_RECEIVER = new Object();
  private static final ClassLoader SYSTEM_LOADER = ClassLoader.getSystemClassLoader();

  /** For each site, the target it had last and all that it has had. Races only cost a look-up. */
  private static Target[] latest = new Target[0];

  private static Target[] known = new Target[0];

  private FirsthandCalls() {}

  /**
   * C2 copies this into a test's loop, where it is one comparison while there is one buffer. For C1
   * it is too long, as the methods of {@link FirsthandHits} are.
   */
  public static void call(Object receiver, int site) {
    if (receiver == null) {
      return;
    }
    if (FirsthandBuffers.slowPathRequests < 0) {
      reportUnlessRepeated(receiver, site);
    } else if (site >= FirsthandRepeats.SITES
        || FirsthandRepeats.REPORTED[site] != receiver.getClass()) {
      report(receiver, site);
    }
  }

  /** A call whose callee does not depend on a receiver. */
  public static void call(int site) {
    if (FirsthandBuffers.slowPathRequests < 0) {
      reportUnlessRepeated(NO_RECEIVER, site);
    } else if (site >= FirsthandRepeats.SITES || FirsthandRepeats.REPORTED[site] == null) {
      report(NO_RECEIVER, site);
    }
  }

  @FirsthandDontInline
  public static void reflect(Object member, Object receiver, int site) {
    try {
      if (member != null) {
        act(site, FirsthandAgent.resolve(site, receiver, member));
      }
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the call itself.
    }
  }

  /** A call whose callee only the stack can tell. */
  @FirsthandDontInline
  public static void dispatch(int site) {
    try {
      act(site, FirsthandAgent.WATCH);
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the call itself.
    }
  }

  public static void returned(int site) {
    if (FirsthandBuffers.slowPathRequests != 0
        && FirsthandThreadState.readyBuffer() == FirsthandBuffers.NOT_READY) {
      returnedSlowPath(site);
    }
  }

  /** The agent calls this before any class has a site. */
  static void warmUp() {
    FirsthandRepeats.REPORTED[0] = NO_RECEIVER.getClass();
    for (int turn = 0; turn < FirsthandBuffers.WARM_UP_CALLS; turn++) {
      call(NO_RECEIVER, 0);
      call(0);
    }
    FirsthandRepeats.REPORTED[0] = null;
  }

  /** The agent calls this when its earlier answers no longer hold. */
  static void forget() {
    known = new Target[0];
    latest = new Target[0];
    FirsthandRepeats.forget();
  }

  @FirsthandDontInline
  private static void returnedSlowPath(int site) {
    try {
      FirsthandThreadState state = FirsthandThreadState.current();
      if (state.watched == site + 1) {
        FirsthandBuffers.stopWatching(state);
      }
    } catch (VirtualMachineError e) {
      // The watch ends at the next entry into application code instead.
    }
  }

  /** With a buffer per scope, only the thread's own buffer knows what its scope has reported. */
  @FirsthandForceInline
  private static void reportUnlessRepeated(Object receiver, int site) {
    Target[] recent = latest;
    Target target = site < recent.length ? recent[site] : null;
    if (target == null || target.type != receiver.getClass() || !target.isDoneOnThread()) {
      report(receiver, site);
    }
  }

  @FirsthandDontInline
  private static void report(Object receiver, int site) {
    try {
      Target[] recent = latest;
      if (site >= recent.length) {
        latest = recent = Arrays.copyOf(recent, 2 * site + 1024);
      }
      Target target = recent[site];
      if (target == null || !target.is(receiver.getClass())) {
        recent[site] = target = find(receiver, site);
      }
      if (target.isDone()) {
        FirsthandRepeats.remember(site, target);
      } else {
        act(site, target.answer);
      }
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the call itself.
    }
  }

  private static Target find(Object receiver, int site) {
    Target[] all = known;
    if (site >= all.length) {
      known = all = Arrays.copyOf(all, 2 * site + 1024);
    }
    for (Target target = all[site]; target != null; target = target.next) {
      if (target.is(receiver.getClass())) {
        return target;
      }
    }
    int answer = FirsthandAgent.resolve(site, receiver == NO_RECEIVER ? null : receiver, null);
    return all[site] = new Target(receiver.getClass(), answer, all[site]);
  }

  private static void act(int site, int answer) {
    if (answer == FirsthandAgent.WATCH) {
      FirsthandBuffers.watch(site, FirsthandAgent.NOTHING);
    } else if (answer >= FirsthandAgent.CONFIRM) {
      if (!FirsthandBuffers.isMarked(answer - FirsthandAgent.CONFIRM)) {
        FirsthandBuffers.watch(site, answer - FirsthandAgent.CONFIRM);
      }
    } else if (answer >= 0) {
      FirsthandBuffers.mark(answer);
    }
  }

  /** Whether the class can never be unloaded, so that holding on to it changes nothing. */
  static boolean isPermanent(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String name = type.getName();
    return (loader == null || loader == SYSTEM_LOADER)
        && (name.indexOf('/') < 0 || name.contains("$$Lambda"));
  }

  /** The agent's answer for one class of receiver at one site. */
  static final class Target {
    final Class<?> type;
    final WeakReference<Class<?>> unloadable;
    final int answer;
    final Target next;

    /** The slot that is set once a scope has reported this call. */
    private final int chunk;

    private final int index;

    Target(Class<?> type, int answer, Target next) {
      boolean permanent = isPermanent(type);
      this.type = permanent ? type : null;
      this.unloadable = permanent ? null : new WeakReference<Class<?>>(type);
      this.answer = answer;
      this.next = next;
      int slot = slotOf(answer);
      this.chunk = slot >>> FirsthandBuffers.CHUNK_BITS;
      this.index = slot & FirsthandBuffers.INDEX_MASK;
    }

    private static int slotOf(int answer) {
      switch (answer) {
        case FirsthandAgent.NOTHING:
          return FirsthandBuffers.ALWAYS_SET;
        case FirsthandAgent.WATCH:
          return FirsthandBuffers.NEVER_SET;
        default:
          return answer & ~FirsthandAgent.CONFIRM;
      }
    }

    /** Whether the running scope is known to have nothing more to report of this call. */
    boolean isDone() {
      return FirsthandBuffers.isSet(FirsthandBuffers.MAIN[chunk], index)
          && !FirsthandBuffers.perThread;
    }

    /** The same where each scope has a buffer. */
    @FirsthandForceInline
    boolean isDoneOnThread() {
      return FirsthandBuffers.isSet(FirsthandThreadState.readyRow(chunk), index);
    }

    boolean is(Class<?> other) {
      return type == other || (unloadable != null && unloadable.get() == other);
    }
  }
}
