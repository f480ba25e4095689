package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;

/** The frameworks are the project's own versions, and so are reached by reflection. */
final class Reflect {
  private Reflect() {}

  static Object get(Object object, String getter) {
    try {
      Method method = object.getClass().getMethod(getter);
      method.setAccessible(true);
      return method.invoke(object);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Whether the class or one of its superclasses has that name. */
  static boolean extendsClass(Class<?> type, String name) {
    return type != null
        && (type.getName().equals(name) || extendsClass(type.getSuperclass(), name));
  }

  static Annotation annotation(AnnotatedElement element, String name) {
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getName().equals(name)) {
        return annotation;
      }
    }
    return null;
  }

  /** An object of the interface that gives each call's name and arguments to {@code calls}. */
  static Object implement(Class<?> type, BiFunction<String, Object[], Object> calls) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (self, method, arguments) -> {
          switch (method.getName()) {
            case "equals":
              return self == arguments[0];
            case "hashCode":
              return System.identityHashCode(self);
            case "toString":
              return "Firsthand";
            case "isEnabled":
              return true;
            default:
              return calls.apply(method.getName(), arguments);
          }
        });
  }
}
