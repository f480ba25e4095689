package dev.firsthand.mutate;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Digests of the static state of a world, which are alike for alike states. A deep digest takes in
 * all that a static field leads to. A shallow one takes in the values of one field in all of those
 * objects, as far as they can be read without another field of the project's.
 */
final class Statics {
  private static final int MAX_OBJECTS = 200_000;

  private final Map<Class<?>, List<Field>> fields = new HashMap<>();
  private final Map<Class<?>, Boolean> telling = new HashMap<>();
  private final Set<Object> counted = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Field, Long> shallow = new HashMap<>();
  private Map<Object, Long> seen;
  private boolean isShallow;

  /** How often something was met whose hash code differs from world to world. */
  private int identities;

  private Statics() {}

  /** By class and field. A field whose state is too large or too deep to take in has null. */
  static Map<String, Object> of(World world) {
    Statics statics = new Statics();
    Map<String, Object> digests = new HashMap<>();
    for (Class<?> type : world.initialisedClasses()) {
      try {
        for (Field field : type.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
            digests.put(nameOf(field), statics.ofField(field));
          }
        }
      } catch (LinkageError e) {
        // A field's type is missing, so nothing can have used the class by reflection either.
      }
    }
    Map<String, Object> shallow = new HashMap<>();
    statics.shallow.forEach((field, digest) -> shallow.put(nameOf(field), digest));
    Map<String, Object> both = new HashMap<>();
    both.put("deep", digests);
    both.put("shallow", shallow);
    return both;
  }

  private static String nameOf(Field field) {
    return field.getDeclaringClass().getName() + ' ' + field.getName();
  }

  private void count(Field field, Object value) throws ReflectiveOperationException {
    Map<Object, Long> deep = seen;
    seen = new IdentityHashMap<>(2);
    isShallow = true;
    try {
      shallow.merge(field, mix(6, digest(value)), Long::sum);
    } finally {
      isShallow = false;
      seen = deep;
    }
  }

  private Long ofField(Field field) {
    try {
      seen = new IdentityHashMap<>();
      field.setAccessible(true);
      count(field, field.get(null));
      return digest(field.get(null));
    } catch (ReflectiveOperationException | RuntimeException | Error e) {
      return null;
    }
  }

  private long digest(Object value) throws ReflectiveOperationException {
    if (value == null || value instanceof ClassLoader || value instanceof Thread) {
      return 0;
    }
    if (value instanceof String || value instanceof Integer || value instanceof Character) {
      return mix(1, value.hashCode());
    }
    identities += value instanceof Class || value instanceof Enum ? 1 : 0;
    if (value instanceof Long || value instanceof Class) {
      return mix(2, value instanceof Long ? (Long) value : ((Class<?>) value).getName().hashCode());
    }
    Long known = seen.putIfAbsent(value, 3L);
    if (known != null) {
      return known;
    }
    if (seen.size() > MAX_OBJECTS) {
      throw new IllegalStateException("too large");
    }
    Class<?> type = value.getClass();
    // The name of a lambda's class ends in an address.
    long digest = type.isSynthetic() ? 4 : type.getName().hashCode();
    if (type.isArray()) {
      digest = mix(digest, ofArray(value));
    } else {
      boolean isOwn = type.getClassLoader() instanceof World;
      boolean counts = isOwn && !isShallow && counted.add(value);
      for (Field field : isOwn && isShallow ? Collections.<Field>emptyList() : fieldsOf(type)) {
        if (counts) {
          count(field, field.get(value));
        }
        digest = mix(digest, digest(field.get(value)));
      }
      digest = mix(digest, ofJdkPart(value));
    }
    seen.put(value, digest);
    return digest;
  }

  /** A sparse array with classes or constants of enums in it is taken for a hash table. */
  private long ofArray(Object array) throws ReflectiveOperationException {
    long ordered = 0;
    long unordered = 0;
    boolean isSparse = false;
    boolean holdsIdentities = false;
    Object[] objects = array instanceof Object[] ? (Object[]) array : null;
    for (int at = 0, length = Array.getLength(array); at < length; at++) {
      Object item = objects == null ? Array.get(array, at) : objects[at];
      isSparse |= item == null;
      if (item != null) {
        int before = identities;
        long digest = digest(item);
        holdsIdentities |= identities > before;
        ordered = mix(ordered + at, digest);
        unordered += mix(7, digest);
      }
    }
    return mix(
        Array.getLength(array), isSparse && (holdsIdentities || isShallow) ? unordered : ordered);
  }

  /** The JDK's fields are closed to us, and hold the accidents of hashing. */
  private long ofJdkPart(Object value) throws ReflectiveOperationException {
    Class<?> base = value.getClass();
    while (!isJdks(base)) {
      base = base.getSuperclass();
    }
    long digest = 0;
    if (base == Object.class || (Modifier.isAbstract(base.getModifiers()) && base != Enum.class)) {
      return digest;
    } else if (value instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        long one = mix(digest(entry.getKey()), digest(entry.getValue()));
        digest = value instanceof java.util.LinkedHashMap ? mix(digest, one) : digest + one;
      }
    } else if (value instanceof Collection) {
      boolean isOrdered = !(value instanceof Set) || value instanceof java.util.LinkedHashSet;
      for (Object item : (Collection<?>) value) {
        digest = isOrdered ? mix(digest, digest(item)) : digest + mix(5, digest(item));
      }
    } else if (value instanceof AtomicReferenceArray) {
      for (int at = 0; at < ((AtomicReferenceArray<?>) value).length(); at++) {
        digest = mix(digest, digest(((AtomicReferenceArray<?>) value).get(at)));
      }
    } else {
      digest = ofSingle(value, base);
    }
    return digest;
  }

  private long ofSingle(Object value, Class<?> base) throws ReflectiveOperationException {
    if (value instanceof AtomicReference) {
      return digest(((AtomicReference<?>) value).get());
    } else if (value instanceof Reference) {
      return digest(((Reference<?>) value).get());
    } else if (value instanceof Optional) {
      return digest(((Optional<?>) value).orElse(null));
    } else if (value instanceof ThreadLocal) {
      return digest(((ThreadLocal<?>) value).get());
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).ordinal();
    } else if (value instanceof java.text.Format) {
      return value.hashCode();
    }
    if (!telling.containsKey(base)) {
      telling.put(base, base.getMethod("toString").getDeclaringClass() != Object.class);
    }
    return telling.get(base) ? value.toString().replaceAll("@[0-9a-f]+", "").hashCode() : 0;
  }

  private List<Field> fieldsOf(Class<?> type) {
    List<Field> all = fields.get(type);
    if (all == null) {
      all = new ArrayList<>();
      for (Class<?> each = type; !isJdks(each); each = each.getSuperclass()) {
        for (Field field : each.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers())) {
            field.setAccessible(true);
            all.add(field);
          }
        }
      }
      fields.put(type, all);
    }
    return all;
  }

  private static boolean isJdks(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
  }

  private static long mix(long digest, long next) {
    long mixed = (digest * 31 + next + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }
}
