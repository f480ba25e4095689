package java.lang;

/** What the hooks in the JDK, in frameworks and in static initialisers call. */
public final class FirsthandFootprint {
  /** The agent's latest answers about names. A race or a collision only costs asking again. */
  private static final Answer[] ANSWERS = new Answer[1 << 13];

  private static volatile boolean hasEnded;

  private FirsthandFootprint() {}

  /** What shutdown hooks use, as they close pools and containers, can fail no test. */
  public static void end() {
    hasEnded = true;
  }

  @FirsthandDontInline
  public static void use(Object first, Object second, int number, int event) {
    try {
      mark(FirsthandAgent.use(event, first, second, number, 0, 0));
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the use itself.
    }
  }

  /** For what the agent can answer only if it knows the thread's scope. */
  @FirsthandDontInline
  public static void useInScope(Object first, int event) {
    try {
      FirsthandThreadState state = FirsthandThreadState.current();
      mark(FirsthandAgent.use(event, first, null, 0, state.thread, state.origin));
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the use itself.
    }
  }

  /** For a name or a class. Only names are kept, so every class can still be unloaded. */
  @FirsthandDontInline
  public static void useNamed(Object named, int event) {
    try {
      Object text = named instanceof Class ? ((Class<?>) named).getName() : named;
      if (!(text instanceof String)) {
        return;
      }
      String name = (String) text;
      int place = (name.hashCode() + event) & (ANSWERS.length - 1);
      Answer known = ANSWERS[place];
      if (known != null && known.event == event && known.name.equals(name)) {
        mark(known.answer);
        return;
      }
      int answer = FirsthandAgent.use(event, name, null, 0, 0, 0);
      if ((answer & FirsthandAgent.LASTING) != 0) {
        ANSWERS[place] = new Answer(name, event, answer);
      }
      mark(answer);
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the use itself.
    }
  }

  private static void mark(int answer) {
    int slot = answer & ~FirsthandAgent.LASTING;
    if (slot != 0 && !hasEnded) {
      FirsthandBuffers.mark(slot);
    }
  }

  static final class Answer {
    final String name;
    final int event;
    final int answer;

    Answer(String name, int event, int answer) {
      this.name = name;
      this.event = event;
      this.answer = answer;
    }
  }
}
