package dev.firsthand.sequences;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.regex.Pattern;

/** How the objects of one class are read. Reading never runs code of the project. */
final class Layout {
  enum Kind {
    /** Is what its text says. */
    VALUE,
    /** Belongs to the JVM or to a tool, and counts only by its class. */
    OPAQUE,
    ARRAY,
    /** A collection or map of the JDK, which counts by its contents. */
    ORDERED,
    /** Likewise, but its order may come from addresses. */
    UNORDERED,
    FIELDS
  }

  private static final Pattern VALUES =
      Pattern.compile(
          "java\\.(lang\\.(String(Builder)?|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Class)"
              + "|math\\.Big(Decimal|Integer)|time\\.\\w+|io\\.File|net\\.URI"
              + "|util\\.(Date|Locale|UUID|Currency|regex\\.Pattern))|sun\\.nio\\.(cs\\.\\w+|fs\\.\\w+Path)");
  private static final Pattern OPAQUE =
      Pattern.compile(
          "(java\\.lang\\.(ref|reflect|invoke)|java\\.util\\.logging|jdk\\.internal|sun"
              + "|org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(logging|log4j|commons\\.logging)"
              + "|org\\.(mockito|easymock)|io\\.mockk)\\..*|java\\.lang\\.Module|.*\\$MockitoMock.*");
  private static final Pattern ORDERED =
      Pattern.compile("java\\.util\\.(Array(List|Deque)|Linked(List|HashMap|HashSet)|TreeMap)");
  private static final Pattern UNORDERED =
      Pattern.compile("java\\.util\\.(HashSet|(Identity|concurrent\\.Concurrent)?HashMap)");

  /** What the JVM or a mocking library numbers as it goes. */
  private static final Pattern NUMBERED =
      Pattern.compile("(\\$\\$Lambda|\\$Proxy|\\$MockitoMock|\\$\\$EnhancerBy).*|(?<=proxy)\\d+");

  /** The JDK's counts of changes and cached views. */
  private static final List<String> INCIDENTAL =
      Arrays.asList("modCount", "expectedModCount", "keySet", "values", "entrySet");

  private static final String SUBJECT = System.getProperty("firsthand.subject");
  private static final List<String> IGNORED =
      Arrays.asList(System.getProperty("firsthand.ignoredFields", "").split(","));

  private static final ClassValue<Layout> ALL =
      new ClassValue<Layout>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return new Layout(type);
        }
      };

  final Kind kind;
  final String name;
  final long hash;

  /** Those of its superclasses first, and within a class by name. */
  final Field[] fields;

  /** Whether it keeps instances of itself in constants, as a singleton does. */
  final boolean isShared;

  /** The constants that may hold one of its instances. */
  final List<Field> constants = new ArrayList<>();

  static Layout of(Class<?> type) {
    return ALL.get(type);
  }

  private Layout(Class<?> type) {
    boolean hasBody = type.getSuperclass() != null && type.getSuperclass().isEnum();
    name = NUMBERED.matcher((hasBody ? type.getSuperclass() : type).getTypeName()).replaceAll("$1");
    // A copy of an array often has another type of elements.
    hash = Graph.hash(Object[].class.isAssignableFrom(type) ? "[]" : name);
    Kind found = kindOf(type);
    List<Field> all = new ArrayList<>();
    boolean shared = false;
    try {
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        Field[] declared = owner.getDeclaredFields();
        Arrays.sort(declared, Comparator.comparing(Field::getName));
        int at = 0;
        for (Field field : declared) {
          int modifiers = field.getModifiers();
          if (!Modifier.isStatic(modifiers)) {
            if (found == Kind.FIELDS && counts(field)) {
              all.add(at++, Access.open(field));
            }
          } else if (Modifier.isFinal(modifiers) && field.getType().isAssignableFrom(type)) {
            shared |= field.getType() == owner;
            if (Modifier.isPublic(modifiers) && Modifier.isPublic(owner.getModifiers())) {
              constants.add(Access.open(field));
            }
          }
        }
      }
    } catch (LinkageError missingClass) {
      found = Kind.OPAQUE;
    }
    kind = found;
    fields = all.toArray(new Field[0]);
    isShared = shared;
  }

  private static Kind kindOf(Class<?> type) {
    String name = type.getName();
    if (name.equals(SUBJECT)) {
      return Kind.FIELDS;
    }
    if (type.isArray()) {
      return Kind.ARRAY;
    }
    if (Enum.class.isAssignableFrom(type) || VALUES.matcher(name).matches()) {
      return Kind.VALUE;
    }
    for (Class<?> base :
        Arrays.asList(
            ClassLoader.class, Thread.class, ThreadGroup.class, Reference.class, Proxy.class)) {
      if (base.isAssignableFrom(type)) {
        return Kind.OPAQUE;
      }
    }
    if (OPAQUE.matcher(name).matches()) {
      return Kind.OPAQUE;
    }
    if (ORDERED.matcher(name).matches()) {
      return Kind.ORDERED;
    }
    return UNORDERED.matcher(name).matches() ? Kind.UNORDERED : Kind.FIELDS;
  }

  private static boolean counts(Field field) {
    String owner = field.getDeclaringClass().getName();
    if (owner.startsWith("java.")) {
      return !INCIDENTAL.contains(field.getName())
          && !owner.matches("java\\.lang\\.(Throwable|Thread|ClassLoader|ref\\..*)");
    }
    String whole = "." + owner + "." + field.getName();
    for (String ignored : IGNORED) {
      if (whole.endsWith("." + ignored) || whole.endsWith("$" + ignored)) {
        return false;
      }
    }
    return true;
  }

  /** Of a value. */
  static String text(Object value) {
    if (value instanceof Enum) {
      return ((Enum<?>) value).name();
    }
    if (value instanceof Class) {
      return ((Class<?>) value).getTypeName();
    }
    return value instanceof Date ? Long.toString(((Date) value).getTime()) : value.toString();
  }

  static Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
