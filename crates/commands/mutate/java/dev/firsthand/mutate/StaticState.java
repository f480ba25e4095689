package dev.firsthand.mutate;

import dev.firsthand.worker.Json;
import dev.firsthand.worker.ObjectGraph;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Digests of the static state of a class loader, which are alike for alike states. A deep digest
 * takes in all that a static field leads to. A shallow one takes in the values of one field in all
 * of those objects, as far as they can be read without another field of the project's.
 */
final class StaticState {
  private static final int MAX_OBJECTS = 200_000;
  private static final int MAX_VALUES = 2_000_000;

  private final Reader deepReader = new Reader(false);
  private final Reader shallowReader = new Reader(true);
  private final Map<Class<?>, List<Field>> fieldsByClass = new HashMap<>();
  private final Map<Field, Long> shallowDigests = new HashMap<>();

  /** The project's objects whose fields are in the shallow digests. */
  private final Set<Object> counted = Collections.newSetFromMap(new IdentityHashMap<>());

  private StaticState() {}

  /** By class and field. A field whose state is too large or cannot be read has null. */
  static Map<String, Object> of(IsolatedLoader loader) {
    StaticState state = new StaticState();
    Map<String, Object> deep = new HashMap<>();
    for (Class<?> type : loader.initialisedClasses()) {
      try {
        for (Field field : type.getDeclaredFields()) {
          if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
            deep.put(nameOf(field), state.deepDigest(field));
          }
        }
      } catch (LinkageError e) {
        // A field's type is missing, so nothing can have used the class by reflection either.
      }
    }
    Map<String, Object> shallow = new HashMap<>();
    state.shallowDigests.forEach((field, digest) -> shallow.put(nameOf(field), digest));
    return Json.object("deep", deep, "shallow", shallow);
  }

  private static String nameOf(Field field) {
    return field.getDeclaringClass().getName() + ' ' + field.getName();
  }

  private Long deepDigest(Field staticField) {
    try {
      staticField.setAccessible(true);
      Object value = read(staticField, null);
      addToShallowDigest(staticField, value);
      return wholeHash(value, deepReader);
    } catch (RuntimeException | Error e) {
      return null;
    }
  }

  private void addToShallowDigest(Field field, Object value) {
    shallowDigests.merge(field, wholeHash(value, shallowReader), Long::sum);
  }

  /** A hash of only the first values could hide a change. */
  private static long wholeHash(Object value, Reader reader) {
    ObjectGraph graph = ObjectGraph.of(value, reader, MAX_VALUES);
    if (graph.isCut()) {
      throw new IllegalStateException("too large");
    }
    return graph.hash();
  }

  /** Those that no class of the JDK declares. */
  private List<Field> instanceFields(Class<?> type) {
    List<Field> fields = fieldsByClass.get(type);
    if (fields == null) {
      fields = new ArrayList<>();
      for (Class<?> owner = type; !JdkObjects.isJdks(owner); owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers())) {
            field.setAccessible(true);
            fields.add(field);
          }
        }
      }
      fieldsByClass.put(type, fields);
    }
    return fields;
  }

  private static Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean isProjects(Object object) {
    return object.getClass().getClassLoader() instanceof IsolatedLoader;
  }

  private final class Reader implements ObjectGraph.Reader {
    /** Whether the fields of the project's objects are left out. */
    private final boolean isShallow;

    /** How often something was met whose hash code differs from loader to loader. */
    private int identityHashesMet;

    Reader(boolean isShallow) {
      this.isShallow = isShallow;
    }

    @Override
    public ObjectGraph.Kind kindOf(Object object) {
      if (object instanceof ClassLoader || object instanceof Thread) {
        return ObjectGraph.Kind.OPAQUE;
      }
      if (object instanceof Class || object instanceof Enum) {
        identityHashesMet++;
      }
      boolean hasParts =
          object.getClass().isArray() || JdkObjects.isContainer(object) || readsFieldsOf(object);
      return hasParts ? ObjectGraph.Kind.COMPOSITE : ObjectGraph.Kind.VALUE;
    }

    private boolean readsFieldsOf(Object object) {
      return !(isShallow && isProjects(object)) && !instanceFields(object.getClass()).isEmpty();
    }

    @Override
    public long typeHash(Object object) {
      // The name of a lambda's class ends in an address, and a loader or thread is an accident.
      boolean isNameless =
          object.getClass().isSynthetic()
              || object instanceof ClassLoader
              || object instanceof Thread;
      return isNameless ? 0 : object.getClass().getName().hashCode();
    }

    @Override
    public long valueHash(Object value) {
      return JdkObjects.valueHash(value);
    }

    @Override
    public void addParts(Object object, ObjectGraph graph) {
      if (graph.objectCount() > MAX_OBJECTS) {
        throw new IllegalStateException("too large");
      }
      if (object.getClass().isArray()) {
        addArray(object, graph);
        return;
      }
      if (readsFieldsOf(object)) {
        addFields(object, graph);
      }
      if (JdkObjects.isContainer(object)) {
        JdkObjects.addContents(object, graph, this);
      } else {
        graph.addValue(typeHash(object), valueHash(object));
      }
    }

    private void addFields(Object object, ObjectGraph graph) {
      boolean isUncounted = isProjects(object) && counted.add(object);
      for (Field field : instanceFields(object.getClass())) {
        Object value = read(field, object);
        if (isUncounted) {
          addToShallowDigest(field, value);
        }
        graph.add(value, this);
      }
    }

    /** A sparse array with classes or constants of enums in it is taken for a hash table. */
    private void addArray(Object array, ObjectGraph graph) {
      if (array instanceof Object[]) {
        Object[] slots = (Object[]) array;
        List<Object> elements = new ArrayList<>();
        for (Object element : slots) {
          if (element != null) {
            elements.add(element);
          }
        }
        boolean isSparse = elements.size() < slots.length;
        if (isSparse && (isShallow || graph.isGlance() || holdIdentityHashes(elements))) {
          graph.addStructure(slots.length);
          graph.addContents(elements, false, this);
          return;
        }
      }
      graph.addArray(array, this);
    }

    private boolean holdIdentityHashes(List<Object> elements) {
      int before = identityHashesMet;
      for (int at = 0; at < elements.size() && identityHashesMet == before; at++) {
        ObjectGraph.glance(elements.get(at), this);
      }
      return identityHashesMet > before;
    }
  }
}
