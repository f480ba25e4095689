package dev.firsthand.sequences;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Linearises all that an object reaches, into a hash. Objects are numbered breadth first, and a
 * reference counts as that number. So addresses do not matter, while cycles and aliases do.
 */
final class Graph {
  /** Fields, elements and entries. */
  private static final int MAX_VALUES = 20_000;

  /** For a glance. */
  private static final int MAX_KEY_VALUES = 50;

  /** Of the structure and all values. */
  long id;

  /** Of the structure alone. */
  long shape;

  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
  private final List<Object> objects = new ArrayList<>();

  /** The objects that were reached through a shared one. Their transient fields are caches. */
  private final BitSet shared = new BitSet();

  private final boolean sorts;
  private int budget;

  static Graph of(Object root) {
    return new Graph(root, null, MAX_VALUES);
  }

  /** Of only the first values, which is enough to notice most changes. */
  static long glance(Object root) {
    return new Graph(root, null, MAX_KEY_VALUES).id;
  }

  /** Of a field's value, as far as it does not lead back to the field's owner. */
  static Graph below(Object owner, Object value) {
    return new Graph(value, owner, MAX_VALUES);
  }

  private Graph(Object root, Object owner, int limit) {
    budget = limit;
    sorts = limit == MAX_VALUES;
    if (owner != null) {
      numbers.put(owner, -1);
    }
    refer(root, false);
    // An object's own caches are part of its state.
    shared.set(0, owner != null && shared.get(0));
    for (int at = 0; at < objects.size() && budget > 0; at++) {
      expand(objects.get(at), shared.get(at));
    }
  }

  int objects() {
    return objects.size();
  }

  boolean isCut() {
    return budget <= 0;
  }

  private void refer(Object value, boolean isShared) {
    budget--;
    if (value == null) {
      both(1);
      return;
    }
    Layout layout = Layout.of(value.getClass());
    if (layout.kind == Layout.Kind.VALUE) {
      shape = mix(shape, 2);
      id = mix(mix(id, layout.hash), valueHash(value));
    } else if (layout.kind == Layout.Kind.OPAQUE) {
      both(layout.hash);
    } else {
      Integer number = numbers.get(value);
      if (number == null) {
        number = objects.size();
        numbers.put(value, number);
        objects.add(value);
        shared.set(number, isShared || layout.isShared);
      }
      both(4L + number);
    }
  }

  private void expand(Object object, boolean isShared) {
    Layout layout = Layout.of(object.getClass());
    both(layout.hash);
    if (layout.kind == Layout.Kind.FIELDS) {
      for (Field field : layout.fields) {
        if (!isShared || !Modifier.isTransient(field.getModifiers())) {
          refer(Layout.read(field, object), isShared);
        }
      }
    } else if (object instanceof Object[]) {
      Object[] array = (Object[]) object;
      both(array.length);
      for (int at = 0; at < array.length && budget > 0; at++) {
        refer(array[at], isShared);
      }
    } else if (layout.kind == Layout.Kind.ARRAY) {
      int length = Array.getLength(object);
      both(length);
      for (int at = 0; at < length && budget > 0; at++, budget--) {
        id = mix(id, valueHash(Array.get(object, at)));
      }
    } else {
      expandContents(object, layout.kind == Layout.Kind.UNORDERED, isShared);
    }
  }

  private void expandContents(Object container, boolean isUnordered, boolean isShared) {
    int size = sizeOf(container);
    both(size);
    if (size > budget) {
      budget = 0;
      return;
    }
    if (isUnordered && !sorts) {
      return;
    }
    List<Object[]> entries = entriesOf(container);
    if (isUnordered && size > 1) {
      Map<Object[], Long> order = new IdentityHashMap<>();
      entries.forEach(entry -> order.put(entry, glance(entry)));
      entries.sort(Comparator.comparing(order::get));
    }
    for (Object[] entry : entries) {
      for (Object value : entry) {
        refer(value, isShared);
      }
    }
  }

  static int sizeOf(Object container) {
    return container instanceof Map
        ? ((Map<?, ?>) container).size()
        : ((Collection<?>) container).size();
  }

  /** Each element, or each key with its value. */
  static List<Object[]> entriesOf(Object container) {
    List<Object[]> entries = new ArrayList<>();
    if (container instanceof Map) {
      ((Map<?, ?>) container).forEach((key, value) -> entries.add(new Object[] {key, value}));
    } else {
      ((Collection<?>) container).forEach(element -> entries.add(new Object[] {element}));
    }
    return entries;
  }

  private static long valueHash(Object value) {
    boolean fits =
        value instanceof Integer
            || value instanceof Boolean
            || value instanceof Byte
            || value instanceof Character;
    return fits ? value.hashCode() : hash(Layout.text(value));
  }

  static long hash(String text) {
    long hash = text.length();
    for (int at = 0; at < text.length(); at++) {
      hash = mix(hash, text.charAt(at));
    }
    return hash;
  }

  private void both(long value) {
    id = mix(id, value);
    shape = mix(shape, value);
  }

  private static long mix(long hash, long value) {
    long mixed = (Long.rotateLeft(hash, 23) + value + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
