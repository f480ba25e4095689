package dev.firsthand.sequences;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;

/**
 * Opens any field, the JDK's too. {@code --add-opens} would open them to the tests as well, and so
 * could change what those do. {@code Unsafe} cannot read records or lambdas, and is being removed.
 */
final class Access {
  private static final int TRUSTED = -1;

  private Access() {}

  static <T extends AccessibleObject> T open(T member) {
    try {
      member.setAccessible(true);
    } catch (RuntimeException closed) {
      try {
        Opener.SETTER.invoke(member, true);
      } catch (Throwable e) {
        throw new IllegalStateException("cannot read " + member, e);
      }
    }
    return member;
  }

  /** Is loaded only on a JVM with modules. */
  private static final class Opener {
    static final MethodHandle SETTER = setter();

    private static MethodHandle setter() {
      try {
        return trusted().findSetter(AccessibleObject.class, "override", boolean.class);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    /** Serialization may call any constructor. Java 14 gave this one a third parameter. */
    private static Lookup trusted() throws ReflectiveOperationException {
      Constructor<?> hidden;
      Object[] arguments;
      try {
        hidden = Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
        arguments = new Object[] {Object.class, null, TRUSTED};
      } catch (NoSuchMethodException e) {
        hidden = Lookup.class.getDeclaredConstructor(Class.class, int.class);
        arguments = new Object[] {Object.class, TRUSTED};
      }
      Class<?> factories = Class.forName("sun.reflect.ReflectionFactory");
      Object factory = factories.getMethod("getReflectionFactory").invoke(null);
      Object open =
          factories
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(factory, Lookup.class, hidden);
      return (Lookup) ((Constructor<?>) open).newInstance(arguments);
    }
  }
}
