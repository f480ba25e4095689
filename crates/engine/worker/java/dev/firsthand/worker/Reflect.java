package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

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

  /** Calls the public method of the named type that takes these arguments, none of them null. */
  static Object call(String type, Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : Class.forName(type).getMethods()) {
      if (method.getName().equals(name) && takes(method, arguments)) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(type + "." + name);
  }

  private static boolean takes(Method method, Object[] arguments) {
    if (method.getParameterCount() != arguments.length) {
      return false;
    }
    Class<?>[] parameters = method.getParameterTypes();
    for (int at = 0; at < parameters.length; at++) {
      Class<?> type = parameters[at];
      Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
      if (!boxed.isInstance(arguments[at])) {
        return false;
      }
    }
    return true;
  }

  static Object create(String type) throws ReflectiveOperationException {
    return Class.forName(type).getConstructor().newInstance();
  }

  static boolean exists(String type) {
    return ClassLoader.getSystemResource(type.replace('.', '/') + ".class") != null;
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

  interface Handler {
    Object handle(String method, Object[] arguments) throws ReflectiveOperationException;
  }

  /** An object of the interface that gives each call's name and arguments to the handler. */
  static Object implement(Class<?> type, Handler handler) {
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
              try {
                return handler.handle(method.getName(), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
          }
        });
  }
}
