package java.lang;

import java.util.Arrays;

/** What handlers call as they start, and libraries as they send a request or a message. */
public final class FirsthandRequests {
  /** For each handler, the slot that it marked last, or 0. Races only cost a question. */
  private static int[] latest = new int[0];

  private FirsthandRequests() {}

  @FirsthandDontInline
  public static void handling(int handler) {
    try {
      int[] slots = latest;
      if (handler >= slots.length) {
        latest = slots = Arrays.copyOf(slots, 2 * handler + 256);
      }
      if (slots[handler] != 0 && FirsthandBuffers.isMarked(slots[handler])) {
        return;
      }
      int slot = FirsthandAgent.handling(handler, FirsthandThreadState.current().thread);
      if (slot >= 0) {
        slots[handler] = slot;
        FirsthandBuffers.mark(slot);
      }
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the handler.
    }
  }

  @FirsthandDontInline
  public static void sending(Object sent, int point) {
    try {
      if (sent != null) {
        FirsthandAgent.sending(sent, point);
      }
    } catch (VirtualMachineError e) {
      // Out of stack or memory: so is the library.
    }
  }
}
