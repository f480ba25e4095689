package dev.firsthand.sequences;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;

/** The answers of the subclasses that {@code src/stub.rs} makes. */
public final class Stubs {
  private static final String PREFIX = System.getProperty("firsthand.stubs");
  private static final Map<Object, Object[]> ANSWERS = new IdentityHashMap<>();

  /** For a constructor that calls an abstract method. */
  private static Object[] latest;

  private Stubs() {}

  /** Stands for one of the method's own arguments. */
  static final class ArgumentAnswer {
    final int position;

    ArgumentAnswer(int position) {
      this.position = position;
    }
  }

  static Constructor<?> constructor(String base, String descriptor)
      throws ReflectiveOperationException {
    return (Constructor<?>) Members.find(PREFIX + base.replace('.', '_'), "<init>", descriptor);
  }

  /** The constructor's arguments come before the answers. */
  static Object make(Constructor<?> constructor, Object[] values)
      throws ReflectiveOperationException {
    int count = constructor.getParameterCount();
    Object[] answers = Arrays.copyOfRange(values, count, values.length);
    latest = answers;
    Object stub = constructor.newInstance(Arrays.copyOf(values, count));
    ANSWERS.put(stub, answers);
    return stub;
  }

  public static Object answer(Object stub, int method, Object[] arguments) {
    Object answer = ANSWERS.getOrDefault(stub, latest)[method];
    return answer instanceof ArgumentAnswer
        ? arguments[((ArgumentAnswer) answer).position]
        : answer;
  }

  /** The stubs so far are no longer needed. */
  public static void forget() {
    if (!ANSWERS.isEmpty()) {
      ANSWERS.clear();
    }
  }
}
