package java.lang;

/** What the rewritten test frameworks and executors call. */
public final class FirsthandEvents {
  /** The agent's numbers for these events. Those of the frameworks are passed in. */
  private static final int TASK_SUBMITTED = 0;

  private static final int TASK_STARTS = 1;
  private static final int TASK_ENDS = 2;

  private FirsthandEvents() {}

  @FirsthandOutline
  public static void framework(Object first, Object second, int event) {
    try {
      FirsthandStrand strand = FirsthandStrand.current();
      FirsthandLanes.stopWatching(strand);
      boolean perThread = send(strand, event, first, second);
      if (perThread || FirsthandLanes.perThread) {
        FirsthandLanes.boundary(perThread);
        FirsthandLanes.use(strand, null);
      }
    } catch (VirtualMachineError e) {
      // Out of stack or memory: the framework is about to fail as well.
    }
  }

  @FirsthandOutline
  public static void taskSubmitted(Object task) {
    try {
      FirsthandStrand strand = FirsthandStrand.current();
      if (task != null && !isSubtask(strand)) {
        send(strand, TASK_SUBMITTED, task, null);
      }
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
      if (send(strand, TASK_STARTS, task, null) && !FirsthandLanes.perThread) {
        FirsthandLanes.boundary(true);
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
        send(strand, TASK_ENDS, null, null);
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

  private static boolean send(FirsthandStrand strand, int event, Object first, Object second) {
    int answer = FirsthandAgent.event(event, first, second, strand.thread, strand.origin);
    strand.inTask = (answer & FirsthandAgent.IN_TASK) != 0;
    return (answer & FirsthandAgent.PER_THREAD) != 0;
  }
}
