package dev.firsthand.generate;

import dev.firsthand.worker.Json;
import java.util.Arrays;
import java.util.Map;

/** Tells the class under test, with the classes nested in it, from all others. */
final class ClassUnderTest {
  private static final String NAME = System.getProperty("firsthand.subject");
  private static final String NESTED_PREFIX = NAME + "$";

  private static final ClassValue<Boolean> IS_SUBTYPE =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return includes(type.getName())
              || (type.getSuperclass() != null && get(type.getSuperclass()))
              || Arrays.stream(type.getInterfaces()).anyMatch(this::get);
        }
      };

  private ClassUnderTest() {}

  static boolean isInstance(Object object) {
    return object != null && IS_SUBTYPE.get(object.getClass());
  }

  /** As {@code Crash} in {@code src/execution/results.rs}. */
  static Object crash(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    Map<String, Object> crash = Json.object("exception", thrown.getClass().getName());
    crash.put("raised_at", frames.length == 0 ? null : describe(frames[0]));
    crash.put("frame_under_test", innermostOwnFrame(frames));
    return crash;
  }

  private static Object innermostOwnFrame(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (includes(frame.getClassName())) {
        return describe(frame);
      }
    }
    return null;
  }

  private static Object describe(StackTraceElement frame) {
    int line = Math.max(frame.getLineNumber(), 0);
    return Json.object(
        "class", frame.getClassName(), "method", frame.getMethodName(), "line", line);
  }

  private static boolean includes(String className) {
    return className.equals(NAME) || className.startsWith(NESTED_PREFIX);
  }
}
