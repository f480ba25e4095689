package java.lang;

/** What the rewritten test frameworks and executors call. */
public final class FirsthandEvents {
  /** The agent's numbers for these events. Those of the frameworks are passed in. */
  private static final int TASK_SUBMITTED = 0;

  private static final int TASK_STARTS = 1;
  private static final int TASK_ENDS = 2;

  private FirsthandEvents() {}

  @FirsthandOutline
  public static void framework(Object first, Object second, Object third, int event) {
    try {
      FirsthandStrand strand = FirsthandStrand.current();
      boolean perThread = send(strand, event, first, second, third);
      if (perThread || FirsthandLanes.attention != 0) {
        FirsthandLanes.stopWatching(strand);
        FirsthandLanes.boundary(perThread);
        FirsthandLanes.use(strand, null);
      }
      FirsthandRepeats.forget();
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the framework is about to fail as well.
    }
  }

  /** Fork/join tasks have many ways into a pool, so they count as submitted once they are made. */
  @FirsthandOutline
  public static void taskCreated(Object task) {
    try {
      if (!isSubtask(FirsthandStrand.current())) {
        taskSubmitted(task);
      }
    } catch (VirtualMachineError e) {
      // The task will count as one whose submitter is unknown.
    }
  }

  @FirsthandOutline
  public static void taskSubmitted(Object task) {
    try {
      send(FirsthandStrand.current(), TASK_SUBMITTED, task, null, null);
    } catch (VirtualMachineError e) {
      // The task will count as one whose submitter is unknown.
    }
  }

  /** Returns what to pass to {@link #taskEnds}. */
  @FirsthandOutline
  public static Object taskStarts(Object task) {
    try {
      // What a carrier runs belongs to the virtual thread, which has a strand of its own.
      if (Thread.currentThread().getClass().getName().equals("jdk.internal.misc.CarrierThread")) {
        return null;
      }
      FirsthandStrand strand = FirsthandStrand.current();
      if (isSubtask(strand)) {
        return null;
      }
      if (send(strand, TASK_STARTS, task, null, null) && !FirsthandLanes.perThread) {
        FirsthandLanes.boundary(true);
        FirsthandRepeats.forget();
      }
      FirsthandLanes.use(strand, null);
      return strand;
    } catch (VirtualMachineError e) {
      return null;
    }
  }

  @FirsthandOutline
  public static void taskEnds(Object started) {
    try {
      if (started != null) {
        FirsthandStrand strand = (FirsthandStrand) started;
        send(strand, TASK_ENDS, null, null, null);
        FirsthandLanes.stopWatching(strand);
        FirsthandLanes.use(strand, null);
      }
    } catch (VirtualMachineError e) {
      // The thread's further hits stay with the task's owner.
    }
  }

  /**
   * Fork/join work splits into millions of tasks; with one lane, whose they are changes nothing.
   */
  private static boolean isSubtask(FirsthandStrand strand) {
    return strand.inTask && !FirsthandLanes.perThread;
  }

  private static boolean send(
      FirsthandStrand strand, int event, Object first, Object second, Object third) {
    int answer = FirsthandAgent.event(event, first, second, third, strand.thread, strand.origin);
    strand.inTask = (answer & FirsthandAgent.IN_TASK) != 0;
    return (answer & FirsthandAgent.PER_THREAD) != 0;
  }
}
