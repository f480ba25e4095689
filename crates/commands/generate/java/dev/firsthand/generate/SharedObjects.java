package dev.firsthand.generate;

import dev.firsthand.sequences.Call;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The objects that outlive a sequence, such as singletons, and so must stay as they are. */
final class SharedObjects {
  private static final Pattern MUTATORS =
      Pattern.compile(
          "(set|add|put|remove|clear|reset|register|close|shutdown|push|offer|append)([A-Z].*)?");

  private static final Set<Object> SHARED = Collections.newSetFromMap(new IdentityHashMap<>());

  /** By the name of a static method. */
  private static final Map<String, Object> LAST_RESULTS = new HashMap<>();

  private SharedObjects() {}

  /** A result is shared if a static field has it, or a static method gives it twice in a row. */
  static void noteStaticResult(Call call, Object result) {
    if (call.isField() || LAST_RESULTS.put(call.name, result) == result) {
      SHARED.add(result);
    }
  }

  static boolean wouldBeChanged(Object receiver, Call call) {
    return receiver != null && SHARED.contains(receiver) && isMutator(call);
  }

  private static boolean isMutator(Call call) {
    if (call.isField()) {
      return call.isVoid();
    }
    // Any other result may be a changed copy.
    boolean worksInPlace =
        call.isVoid() || call.descriptor.endsWith(")Z") || call.owner.startsWith("java.util.");
    return worksInPlace && MUTATORS.matcher(call.name).matches();
  }
}
