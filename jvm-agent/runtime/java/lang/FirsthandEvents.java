package java.lang;

/** What the rewritten test frameworks and executors call. */
public final class FirsthandEvents {
  /** The agent's numbers for these events. Those of the frameworks are passed in. */
  private static final int TASK_SUBMITTED = 0;

  private static final int TASK_STARTS = 1;
  private static final int TASK_ENDS = 2;

  private FirsthandEvents() {}

  @FirsthandDontInline
  public static void framework(Object first, Object second, Object third, int event) {
    try {
      FirsthandThreadState state = FirsthandThreadState.current();
      boolean perThread = send(state, event, first, second, third);
      if (perThread || FirsthandBuffers.slowPathRequests != 0) {
        FirsthandBuffers.stopWatching(state);
        FirsthandBuffers.boundary(perThread);
        FirsthandBuffers.use(state, null);
      }
      FirsthandRepeats.forget();
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the framework is about to fail as well.
    }
  }

  /** Fork/join tasks have many ways into a pool, so they count as submitted once they are made. */
  @FirsthandDontInline
  public static void taskCreated(Object task) {
    try {
      if (!isSubtask(FirsthandThreadState.current())) {
        taskSubmitted(task);
      }
    } catch (VirtualMachineError e) {
      // The task will count as one whose submitter is unknown.
    }
  }

  @FirsthandDontInline
  public static void taskSubmitted(Object task) {
    try {
      send(FirsthandThreadState.current(), TASK_SUBMITTED, task, null, null);
    } catch (VirtualMachineError e) {
      // The task will count as one whose submitter is unknown.
    }
  }

  /** Returns what to pass to {@link #taskEnds}. */
  @FirsthandDontInline
  public static Object taskStarts(Object task) {
    try {
      // What a carrier runs belongs to the virtual thread, which has a state of its own.
      if (Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread")) {
        return null;
      }
      FirsthandThreadState state = FirsthandThreadState.current();
      if (isSubtask(state)) {
        return null;
      }
      if (send(state, TASK_STARTS, task, null, null) && !FirsthandBuffers.perThread) {
        FirsthandBuffers.boundary(true);
        FirsthandRepeats.forget();
      }
      FirsthandBuffers.use(state, null);
      return state;
    } catch (VirtualMachineError e) {
      return null;
    }
  }

  @FirsthandDontInline
  public static void taskEnds(Object started) {
    try {
      if (started != null) {
        FirsthandThreadState state = (FirsthandThreadState) started;
        send(state, TASK_ENDS, null, null, null);
        FirsthandBuffers.stopWatching(state);
        FirsthandBuffers.use(state, null);
      }
    } catch (VirtualMachineError e) {
      // The thread's further hits stay with the task's owner.
    }
  }

  /**
   * Fork/join work splits into millions of tasks; with one buffer, whose they are changes nothing.
   */
  private static boolean isSubtask(FirsthandThreadState state) {
    return state.inTask && !FirsthandBuffers.perThread;
  }

  private static boolean send(
      FirsthandThreadState state, int event, Object first, Object second, Object third) {
    int answer = FirsthandAgent.event(event, first, second, third, state.thread, state.origin);
    state.inTask = (answer & FirsthandAgent.IN_TASK) != 0;
    return (answer & FirsthandAgent.PER_THREAD) != 0;
  }
}
