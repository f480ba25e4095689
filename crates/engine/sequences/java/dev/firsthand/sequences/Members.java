package dev.firsthand.sequences;

import dev.firsthand.worker.Json;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds classes and their members by name, and lists what a class offers. */
public final class Members {
  private static final Class<?>[] PRIMITIVES = {
    boolean.class,
    byte.class,
    char.class,
    short.class,
    int.class,
    long.class,
    float.class,
    double.class,
    void.class
  };
  private static final Map<String, Class<?>> TYPES = new HashMap<>();

  private static final ClassValue<List<Executable>> OFFERED =
      new ClassValue<List<Executable>>() {
        @Override
        protected List<Executable> computeValue(Class<?> type) {
          return offeredBy(type);
        }
      };

  private Members() {}

  /** By a name such as {@code a.B$C} or {@code int[]}. The class is not initialised. */
  public static Class<?> type(String name) throws ClassNotFoundException {
    if (!TYPES.containsKey(name)) {
      TYPES.put(name, load(name));
    }
    return TYPES.get(name);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    if (name.endsWith("[]")) {
      return Array.newInstance(type(name.substring(0, name.length() - 2)), 0).getClass();
    }
    for (Class<?> primitive : PRIMITIVES) {
      if (primitive.getName().equals(name)) {
        return primitive;
      }
    }
    return Class.forName(name, false, Members.class.getClassLoader());
  }

  static Executable find(String owner, String name, String descriptor)
      throws ReflectiveOperationException {
    for (Executable member : OFFERED.get(type(owner))) {
      if (nameOf(member).equals(name) && descriptorOf(member).equals(descriptor)) {
        return Access.open(member);
      }
    }
    throw new NoSuchMethodException(owner + "." + name + descriptor);
  }

  static Field field(String owner, String name) throws ReflectiveOperationException {
    return Access.open(type(owner).getDeclaredField(name));
  }

  /** In the form that {@code src/executor} reads. */
  static Object describe(Class<?> type) {
    List<Object> members = new ArrayList<>();
    for (Executable member : offeredBy(type)) {
      Map<String, Object> offered = Json.object("member", describe(member));
      offered.put("access", member.getModifiers());
      offered.put("can_be_overridden", canOverride(type, member));
      members.add(offered);
    }
    return members;
  }

  /** As {@code src/model.rs} has a member. */
  public static Object describe(Executable member) {
    return describe(member.getDeclaringClass().getName(), nameOf(member), descriptorOf(member));
  }

  public static Object describe(String owner, String name, String descriptor) {
    return Json.object("owner", owner, "name", name, "descriptor", descriptor);
  }

  /** A method more would change a {@code serialVersionUID} that is not declared. */
  private static boolean canOverride(Class<?> type, Executable member) {
    boolean declaresUid =
        Arrays.stream(type.getDeclaredFields())
            .anyMatch(field -> field.getName().equals("serialVersionUID"));
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.FINAL)) == Modifier.PUBLIC
        && type.getSuperclass() != null
        && member.getDeclaringClass().isAssignableFrom(type.getSuperclass())
        && (declaresUid || !Serializable.class.isAssignableFrom(type));
  }

  /** Its constructors, and the methods that it declares or inherits without overriding them. */
  public static List<Executable> offeredBy(Class<?> type) {
    List<Executable> members = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
    members.removeIf(Executable::isSynthetic);
    Set<String> hidden = new HashSet<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      addVisible(owner.getDeclaredMethods(), hidden, members);
    }
    addVisible(type.getMethods(), hidden, members);
    return members;
  }

  private static void addVisible(Method[] methods, Set<String> hidden, List<Executable> members) {
    for (Method method : methods) {
      boolean isWritten = !method.isSynthetic() && !Modifier.isPrivate(method.getModifiers());
      if (isWritten && hidden.add(signature(method))) {
        members.add(method);
      }
    }
    // A bridge to a method of its own class overrides. Any other only makes an inherited one
    // public.
    for (Method bridge : methods) {
      for (int at = 0; at < methods.length && bridge.isBridge(); at++) {
        if (!methods[at].isBridge() && leadsTo(bridge, methods[at])) {
          hidden.add(signature(bridge));
        }
      }
    }
  }

  private static boolean leadsTo(Method bridge, Method method) {
    Class<?>[] wide = bridge.getParameterTypes();
    Class<?>[] narrow = method.getParameterTypes();
    boolean fits = bridge.getName().equals(method.getName()) && wide.length == narrow.length;
    for (int at = 0; fits && at < wide.length; at++) {
      fits = wide[at].isAssignableFrom(narrow[at]);
    }
    return fits;
  }

  private static String signature(Method method) {
    return method.getName() + Arrays.toString(method.getParameterTypes());
  }

  public static String nameOf(Executable member) {
    return member instanceof Constructor ? "<init>" : member.getName();
  }

  public static String descriptorOf(Executable member) {
    Class<?> result = member instanceof Method ? ((Method) member).getReturnType() : void.class;
    return MethodType.methodType(result, member.getParameterTypes()).toMethodDescriptorString();
  }
}
