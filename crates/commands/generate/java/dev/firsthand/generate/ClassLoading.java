package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.sequences.Members;
import java.util.HashMap;
import java.util.Map;

/** Initialises the classes under test, and describes any class or says why it cannot be loaded. */
final class ClassLoading {
  /** By class, as {@code Obstacle} in {@code src/results.rs}. */
  private final Map<String, Object> obstacles = new HashMap<>();

  void initialize(String name) {
    try {
      Class.forName(name);
    } catch (ClassNotFoundException | Error e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      obstacles.put(name, tagged("DoesNotLoad", withLineOfInitializer(cause)));
    }
    // Also a class that has caught the refusal is not as it would be in a build.
    String refusal = Execution.takeRefusal();
    if (refusal != null) {
      obstacles.put(name, tagged("Refused", refusal));
    }
  }

  Object describe(String name) {
    if (obstacles.containsKey(name)) {
      return tagged("Err", obstacles.get(name));
    }
    try {
      return tagged("Ok", ClassDescriber.describe(Members.type(name)));
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      return tagged("Err", tagged("DoesNotLoad", e.toString()));
    }
  }

  /** That is the innermost static initializer that it came through. */
  private static String withLineOfInitializer(Throwable thrown) {
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>") && frame.getLineNumber() > 0) {
        return thrown + ", at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return thrown.toString();
  }
}
