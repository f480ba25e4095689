package dev.firsthand.worker;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Hashes all that an object reaches. Objects are numbered breadth first, and a reference counts as
 * that number. So addresses do not matter, while cycles and aliases do.
 */
public final class ObjectGraph {
  private static final int MAX_VALUES_OF_GLANCE = 50;

  public enum Kind {
    /** Counts by its type and its value. Its identity does not matter. */
    VALUE,
    /** Counts only by its type. */
    OPAQUE,
    /** Counts by its type, its identity and its parts. */
    COMPOSITE
  }

  /** Decides what counts of each object. It is never given null. */
  public interface Reader {
    Kind kindOf(Object object);

    long typeHash(Object object);

    /** Of a {@link Kind#VALUE}, or of an element of an array of primitives. */
    long valueHash(Object value);

    /** Hands the fields, elements or entries of a composite to the graph. */
    void addParts(Object object, ObjectGraph graph);
  }

  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>(2);

  /** The composites by their numbers, and the reader for each. */
  private final List<Object> objects = new ArrayList<>();

  private final List<Reader> readers = new ArrayList<>();
  private final Reader rootReader;
  private final boolean isGlance;
  private int valuesLeft;
  private long hash;
  private long shapeHash;

  /** It reads at most so many fields, elements and entries. */
  public static ObjectGraph of(Object root, Reader reader, int maxValues) {
    return new ObjectGraph(reader, maxValues, false).walk(root);
  }

  /** Of a field's value, as far as it does not lead back to the field's owner. */
  public static ObjectGraph below(Object owner, Object value, Reader reader, int maxValues) {
    ObjectGraph graph = new ObjectGraph(reader, maxValues, false);
    graph.numbers.put(owner, -1);
    return graph.walk(value);
  }

  /** A hash of only the first values, which is enough to notice most changes. */
  public static long glance(Object root, Reader reader) {
    return new ObjectGraph(reader, MAX_VALUES_OF_GLANCE, true).walk(root).hash;
  }

  private ObjectGraph(Reader rootReader, int maxValues, boolean isGlance) {
    this.rootReader = rootReader;
    this.isGlance = isGlance;
    valuesLeft = maxValues;
  }

  private ObjectGraph walk(Object root) {
    add(root, rootReader);
    for (int number = 0; number < objects.size() && valuesLeft > 0; number++) {
      Object object = objects.get(number);
      Reader reader = readers.get(number);
      addStructure(reader.typeHash(object));
      reader.addParts(object, this);
    }
    return this;
  }

  /** Of the structure and all values. */
  public long hash() {
    return hash;
  }

  /** Of the structure alone. */
  public long shapeHash() {
    return shapeHash;
  }

  public int objectCount() {
    return objects.size();
  }

  /** Whether it has more values than were read. */
  public boolean isCut() {
    return valuesLeft <= 0;
  }

  /** A glance takes only the size of what has no order. */
  public boolean isGlance() {
    return isGlance;
  }

  /** Adds one part, which may be null. If it is a new composite, this reader will read it. */
  public void add(Object part, Reader reader) {
    valuesLeft--;
    if (part == null) {
      addStructure(1);
      return;
    }
    Kind kind = reader.kindOf(part);
    if (kind == Kind.VALUE) {
      addValue(reader.typeHash(part), reader.valueHash(part));
    } else if (kind == Kind.OPAQUE) {
      addStructure(reader.typeHash(part));
    } else {
      addStructure(4L + numberOf(part, reader));
    }
  }

  public void addValue(long typeHash, long valueHash) {
    shapeHash = mix(shapeHash, 2);
    hash = mix(mix(hash, typeHash), valueHash);
  }

  /** Adds a number that is part of the shape too, such as a length. */
  public void addStructure(long number) {
    hash = mix(hash, number);
    shapeHash = mix(shapeHash, number);
  }

  public void addArray(Object array, Reader reader) {
    int length = Array.getLength(array);
    addStructure(length);
    for (int at = 0; at < length && valuesLeft > 0; at++) {
      if (array instanceof Object[]) {
        add(((Object[]) array)[at], reader);
      } else {
        valuesLeft--;
        hash = mix(hash, reader.valueHash(Array.get(array, at)));
      }
    }
  }

  /** Of a map or a collection. Unless it {@code isOrdered}, its order may come from addresses. */
  public void addContents(Object container, boolean isOrdered, Reader reader) {
    int size = sizeOf(container);
    addStructure(size);
    if (size > valuesLeft) {
      valuesLeft = 0;
      return;
    }
    if (!isOrdered && isGlance) {
      return;
    }
    List<Object[]> entries = entriesOf(container);
    if (!isOrdered && size > 1) {
      Map<Object[], Long> order = new IdentityHashMap<>();
      entries.forEach(entry -> order.put(entry, glance(entry, rootReader)));
      entries.sort(Comparator.comparing(order::get));
    }
    for (Object[] entry : entries) {
      for (Object part : entry) {
        add(part, reader);
      }
    }
  }

  private int numberOf(Object composite, Reader reader) {
    Integer number = numbers.get(composite);
    if (number == null) {
      number = objects.size();
      numbers.put(composite, number);
      objects.add(composite);
      readers.add(reader);
    }
    return number;
  }

  /** Of a map or a collection. */
  public static int sizeOf(Object container) {
    return container instanceof Map
        ? ((Map<?, ?>) container).size()
        : ((Collection<?>) container).size();
  }

  /** Each element of a collection, or each key of a map with its value. */
  public static List<Object[]> entriesOf(Object container) {
    List<Object[]> entries = new ArrayList<>();
    if (container instanceof Map) {
      ((Map<?, ?>) container).forEach((key, value) -> entries.add(new Object[] {key, value}));
    } else {
      ((Collection<?>) container).forEach(element -> entries.add(new Object[] {element}));
    }
    return entries;
  }

  public static long hashOfText(String text) {
    long hash = text.length();
    for (int at = 0; at < text.length(); at++) {
      hash = mix(hash, text.charAt(at));
    }
    return hash;
  }

  private static long mix(long hash, long value) {
    long mixed = (Long.rotateLeft(hash, 23) + value + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
