package java.lang;

import java.lang.reflect.Field;

/** Stands for the JDK's own {@code Unsafe}, whose name the agent puts in its place. */
final class FirsthandUnsafe {
  private FirsthandUnsafe() {}

  static native FirsthandUnsafe getUnsafe();

  native long objectFieldOffset(Field field);

  native long getLong(Object object, long offset);
}
