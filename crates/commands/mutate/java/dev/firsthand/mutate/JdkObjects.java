package dev.firsthand.mutate;

import dev.firsthand.worker.ObjectGraph;
import java.lang.ref.Reference;
import java.lang.reflect.Modifier;
import java.text.Format;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;

/**
 * Reads, through its methods, the part of an object that a class of the JDK declares. The fields of
 * those classes are closed to us, and hold the accidents of hashing.
 */
final class JdkObjects {
  private static final Pattern ADDRESS = Pattern.compile("@[0-9a-f]+");

  private static final ClassValue<JdkPart> PARTS =
      new ClassValue<JdkPart>() {
        @Override
        protected JdkPart computeValue(Class<?> type) {
          return partOf(type);
        }
      };

  private enum JdkPart {
    /** Or one that is not worth reading. */
    NONE,
    CONTAINER,
    /** Its {@code toString} tells its state. */
    TEXT
  }

  private JdkObjects() {}

  static boolean isJdks(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
  }

  static boolean isContainer(Object object) {
    return PARTS.get(object.getClass()) == JdkPart.CONTAINER;
  }

  static void addContents(Object container, ObjectGraph graph, ObjectGraph.Reader reader) {
    if (container instanceof Map) {
      graph.addContents(container, container instanceof LinkedHashMap, reader);
    } else if (container instanceof Collection) {
      boolean isOrdered = !(container instanceof Set) || container instanceof LinkedHashSet;
      graph.addContents(container, isOrdered, reader);
    } else if (container instanceof AtomicReferenceArray) {
      AtomicReferenceArray<?> array = (AtomicReferenceArray<?>) container;
      for (int at = 0; at < array.length(); at++) {
        graph.add(array.get(at), reader);
      }
    } else if (container instanceof AtomicReference) {
      graph.add(((AtomicReference<?>) container).get(), reader);
    } else if (container instanceof Reference) {
      graph.add(((Reference<?>) container).get(), reader);
    } else if (container instanceof Optional) {
      graph.add(((Optional<?>) container).orElse(null), reader);
    } else {
      graph.add(((ThreadLocal<?>) container).get(), reader);
    }
  }

  /** For anything but a container. */
  static long valueHash(Object value) {
    if (value instanceof String || value instanceof Character || value instanceof Boolean) {
      return value.hashCode();
    } else if (value instanceof Integer || value instanceof Long || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Double || value instanceof Float || value instanceof Short) {
      return Double.doubleToLongBits(((Number) value).doubleValue());
    } else if (value instanceof Class) {
      return ((Class<?>) value).getName().hashCode();
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).ordinal();
    } else if (PARTS.get(value.getClass()) != JdkPart.TEXT) {
      return 0;
    } else if (value instanceof Format) {
      return value.hashCode();
    }
    return ADDRESS.matcher(value.toString()).replaceAll("").hashCode();
  }

  private static JdkPart partOf(Class<?> type) {
    Class<?> base = type;
    while (!isJdks(base)) {
      base = base.getSuperclass();
    }
    if (base == Object.class || Modifier.isAbstract(base.getModifiers())) {
      return JdkPart.NONE;
    }
    Class<?>[] containers = {
      Map.class,
      Collection.class,
      AtomicReferenceArray.class,
      AtomicReference.class,
      Reference.class,
      Optional.class,
      ThreadLocal.class
    };
    for (Class<?> container : containers) {
      if (container.isAssignableFrom(type)) {
        return JdkPart.CONTAINER;
      }
    }
    return Format.class.isAssignableFrom(type) || hasOwnText(base) ? JdkPart.TEXT : JdkPart.NONE;
  }

  private static boolean hasOwnText(Class<?> type) {
    try {
      return type.getMethod("toString").getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }
}
