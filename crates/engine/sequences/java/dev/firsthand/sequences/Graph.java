package dev.firsthand.sequences;

import dev.firsthand.worker.ObjectGraph;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;

/** The hashes of all that an object reaches, with each object read as its {@link Layout} says. */
final class Graph {
  /** Fields, elements and entries. */
  private static final int MAX_VALUES = 20_000;

  /** Of the structure and all values. */
  final long id;

  /** Of the structure alone. */
  final long shape;

  private final ObjectGraph graph;

  static Graph of(Object root) {
    return new Graph(ObjectGraph.of(root, Reader.ROOT, MAX_VALUES));
  }

  /** Of only the first values, which is enough to notice most changes. */
  static long glance(Object root) {
    return ObjectGraph.glance(root, Reader.ROOT);
  }

  /** Of a field's value, as far as it does not lead back to the field's owner. */
  static Graph below(Object owner, Object value) {
    if (owner == null) {
      return of(value);
    }
    return new Graph(ObjectGraph.below(owner, value, Reader.PART, MAX_VALUES));
  }

  private Graph(ObjectGraph graph) {
    this.graph = graph;
    id = graph.hash();
    shape = graph.shapeHash();
  }

  int objects() {
    return graph.objectCount();
  }

  boolean isCut() {
    return graph.isCut();
  }

  static int sizeOf(Object container) {
    return ObjectGraph.sizeOf(container);
  }

  /** Each element, or each key with its value. */
  static List<Object[]> entriesOf(Object container) {
    return ObjectGraph.entriesOf(container);
  }

  static long hash(String text) {
    return ObjectGraph.hashOfText(text);
  }

  /** The transient fields of a shared object, and of all that it leads to, are caches. */
  private enum Reader implements ObjectGraph.Reader {
    /** An object's own caches are part of its state, even if it is shared. */
    ROOT,
    PART,
    PART_OF_SHARED;

    @Override
    public ObjectGraph.Kind kindOf(Object object) {
      Layout.Kind kind = Layout.of(object.getClass()).kind;
      if (kind == Layout.Kind.VALUE) {
        return ObjectGraph.Kind.VALUE;
      }
      return kind == Layout.Kind.OPAQUE ? ObjectGraph.Kind.OPAQUE : ObjectGraph.Kind.COMPOSITE;
    }

    @Override
    public long typeHash(Object object) {
      return Layout.of(object.getClass()).hash;
    }

    @Override
    public long valueHash(Object value) {
      boolean fitsHashCode =
          value instanceof Integer
              || value instanceof Boolean
              || value instanceof Byte
              || value instanceof Character;
      return fitsHashCode ? value.hashCode() : hash(Layout.text(value));
    }

    @Override
    public void addParts(Object object, ObjectGraph graph) {
      Layout layout = Layout.of(object.getClass());
      boolean isShared = this == PART_OF_SHARED || (this == PART && layout.isShared);
      Reader forParts = isShared ? PART_OF_SHARED : PART;
      if (layout.kind == Layout.Kind.FIELDS) {
        for (Field field : layout.fields) {
          if (!isShared || !Modifier.isTransient(field.getModifiers())) {
            graph.add(Layout.read(field, object), forParts);
          }
        }
      } else if (layout.kind == Layout.Kind.ARRAY) {
        graph.addArray(object, forParts);
      } else {
        graph.addContents(object, layout.kind == Layout.Kind.ORDERED, forParts);
      }
    }
  }
}
