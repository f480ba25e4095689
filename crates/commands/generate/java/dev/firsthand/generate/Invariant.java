package dev.firsthand.generate;

import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Members;
import dev.firsthand.worker.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One of the user's invariants. */
final class Invariant {
  /** Its one operand is the first result of a sequence. */
  private final Call call;

  /** Of the objects that it is about. */
  private final String className;

  private Invariant(Message invariant) {
    call = new Call(invariant.message("call"));
    className = invariant.text("class");
  }

  static List<Invariant> readAll(List<Message> messages) {
    List<Invariant> invariants = new ArrayList<>();
    for (Message message : messages) {
      invariants.add(new Invariant(message));
    }
    return invariants;
  }

  /** It holds for any object that it is not about. */
  boolean holdsFor(Object object) throws ReflectiveOperationException {
    if (!Members.type(className).isInstance(object)) {
      return true;
    }
    Object result = call.invoke(call.operands(Collections.singletonList(object)));
    return !Boolean.FALSE.equals(result);
  }
}
