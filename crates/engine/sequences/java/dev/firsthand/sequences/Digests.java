package dev.firsthand.sequences;

import dev.firsthand.worker.Json;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Describes values, states and outcomes, in the form that {@code src/state.rs} reads. */
public final class Digests {
  private static final int MAX_TEXT = 200;
  private static final int MAX_LISTED = 12;

  public static final String VOID = "Void";

  private Digests() {}

  /** The state of an object, field by field. */
  static Object snapshot(Object object, Graph graph) {
    List<Object> fields = new ArrayList<>();
    for (Field field : Layout.of(object.getClass()).fields) {
      Object value = Layout.read(field, object);
      fields.add(Arrays.asList(field.getName(), digest(value, Graph.below(object, value))));
    }
    return Json.object("id", graph.id, "is_cut", graph.isCut(), "fields", fields);
  }

  /** Without an {@code owner}, what the value refers to is not read. */
  public static Object returned(Object value, Object owner) {
    return tagged("Returned", digest(value, owner == null ? null : Graph.below(owner, value)));
  }

  public static Object threw(Throwable thrown) {
    return tagged("Threw", thrown.getClass().getName());
  }

  public static Object tagged(String variant, Object content) {
    return Collections.singletonMap(variant, content);
  }

  /** The text of a value without parts, else null. */
  public static String text(Object value) {
    return Layout.of(value.getClass()).kind == Layout.Kind.VALUE ? Layout.text(value) : null;
  }

  private static Object digest(Object value, Graph graph) {
    Layout layout = value == null ? null : Layout.of(value.getClass());
    String text = null;
    Integer size = null;
    switch (layout == null ? Layout.Kind.OPAQUE : layout.kind) {
      case VALUE:
        text = Layout.text(value);
        break;
      case ARRAY:
        size = Array.getLength(value);
        if (size <= MAX_LISTED) {
          Object[] elements = new Object[size];
          Arrays.setAll(elements, at -> Array.get(value, at));
          text = listed(Arrays.asList(elements));
        }
        if (value instanceof Object[]) {
          size = 0;
          for (Object element : (Object[]) value) {
            size += element == null ? 0 : 1;
          }
        }
        break;
      case ORDERED:
      case UNORDERED:
        size = Graph.sizeOf(value);
        if (size <= MAX_LISTED
            && value instanceof Collection
            && layout.kind == Layout.Kind.ORDERED) {
          text = listed((Collection<?>) value);
        }
        break;
      default:
    }
    Map<String, Object> digest = Json.object("class", layout == null ? null : layout.name);
    digest.put("text", text == null || text.length() > MAX_TEXT ? null : text);
    digest.put("size", size);
    digest.put("objects", graph == null ? 0 : graph.objects());
    digest.put("id", graph == null ? 0 : graph.id);
    digest.put("shape", graph == null ? 0 : graph.shape);
    return digest;
  }

  /** Null unless all are values. */
  private static String listed(Collection<?> elements) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (Object element : elements) {
      if (element != null && Layout.of(element.getClass()).kind != Layout.Kind.VALUE) {
        return null;
      }
      text.add(element == null ? "null" : Layout.text(element));
    }
    return text.toString();
  }
}
