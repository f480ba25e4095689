package dev.firsthand.sequences;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.worker.Json;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** Says how the arguments of one call can be made again, as values of {@code src/model.rs}. */
final class Recipes {
  static final Object FIRST_RESULT = tagged("Result", 0);

  /** Nobody would read a test with larger arguments. */
  private static final int MAX_VALUES = 120;

  private static final int MAX_TEXT = 500;
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String TEXT = "Ljava/lang/String;";
  private static final Pattern LITERALS =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)");

  /**
   * Collections of the JDK that wrap no other, so that reading them runs no code of the project.
   */
  private static final Pattern SMALL =
      Pattern.compile(
          "java\\.util\\.(Arrays\\$ArrayList|Collections\\$(Empty|Singleton)(List|Set|Map)"
              + "|ImmutableCollections\\$(List|Set|Map)\\w+)");

  private static final Pattern ITERATORS =
      Pattern.compile("java\\.util\\.((Array|Abstract)List\\$(List)?Itr|Arrays\\$ArrayItr)");

  /** The calls that made the objects of the hooked classes. */
  private static final Map<Key, Origin> ORIGINS = new ConcurrentHashMap<>();

  private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

  private final Class<?> subject;
  private final ToLongFunction<Object> states;
  private int size;

  /** An instance of {@code subject} is known by its state. */
  Recipes(Class<?> subject, ToLongFunction<Object> states) {
    this.subject = subject;
    this.states = states;
  }

  /** A member is its class, name and descriptor with spaces between. */
  Object call(String member, Object receiver, Object[] arguments) {
    List<Object> values = new ArrayList<>();
    for (Object argument : arguments) {
      values.add(argument == receiver && receiver != null ? FIRST_RESULT : of(argument));
    }
    return step(member, receiver == null ? null : FIRST_RESULT, values.toArray());
  }

  /** Notes that {@code call}, which came from here, made the object, unless an earlier one did. */
  void remember(Object object, Object call) {
    for (Reference<?> key; (key = COLLECTED.poll()) != null; ) {
      ORIGINS.remove(key);
    }
    if (size <= MAX_VALUES) {
      ORIGINS.putIfAbsent(
          new Key(object, COLLECTED), new Origin(built(call), size, Graph.glance(object)));
    }
  }

  private Object of(Object value) {
    if (value == null) {
      return "Null";
    }
    Object recipe = ++size > MAX_VALUES ? null : recipe(value, Layout.of(value.getClass()));
    return recipe != null ? recipe : tagged("Opaque", Layout.of(value.getClass()).name);
  }

  private Object recipe(Object value, Layout layout) {
    if (layout.kind == Layout.Kind.VALUE && LITERALS.matcher(layout.name).matches()) {
      return value.toString().length() > MAX_TEXT ? null : literal(value);
    }
    if (value instanceof Enum) {
      return tagged("Constant", Arrays.asList(layout.name, Layout.text(value)));
    }
    for (Field constant : layout.constants) {
      if (Layout.read(constant, null) == value) {
        String owner = constant.getDeclaringClass().getName();
        return tagged("Constant", Arrays.asList(owner, constant.getName()));
      }
    }
    if (value.getClass() == subject) {
      return tagged("Instance", states.applyAsLong(value));
    }
    if (layout.kind == Layout.Kind.VALUE) {
      return parsed(value, layout.name);
    }
    if (layout.kind == Layout.Kind.ARRAY) {
      return array(value);
    }
    if (value.getClass() == Object.class) {
      return built(step("java.lang.Object <init> ()V", null));
    }
    if (layout.kind == Layout.Kind.ORDERED || layout.kind == Layout.Kind.UNORDERED) {
      return filled(value, layout.name);
    }
    Origin origin = ORIGINS.get(new Key(value, null));
    if (origin != null) {
      size += origin.size;
      // The recipe does not have what a setter has done since.
      return size > MAX_VALUES || Graph.glance(value) != origin.glance ? null : origin.recipe;
    }
    if (SMALL.matcher(layout.name).matches()) {
      return value instanceof List
          ? list(((List<?>) value).toArray())
          : filled(value, value instanceof Set ? "java.util.HashSet" : "java.util.HashMap");
    }
    return ITERATORS.matcher(layout.name).matches() ? iterator(value, layout) : null;
  }

  private static Object parsed(Object value, String type) {
    String result = ")L" + type.replace('.', '/') + ";";
    Object text = literal(Layout.text(value));
    switch (type) {
      case "java.lang.Class":
        return tagged("Class", Layout.text(value));
      case "java.util.Date":
        return built(step(type + " <init> (J)V", null, literal(Long.valueOf(Layout.text(value)))));
      case "java.util.UUID":
        return built(step(type + " fromString (" + TEXT + result, null, text));
      case "java.math.BigDecimal":
      case "java.math.BigInteger":
      case "java.lang.StringBuilder":
        return built(step(type + " <init> (" + TEXT + ")V", null, text));
      default:
        // Paths and addresses are left out: a replay must not reach what the test had set up.
        return type.startsWith("java.time.") && !type.contains(".Zone")
            ? built(step(type + " parse (Ljava/lang/CharSequence;" + result, null, text))
            : null;
    }
  }

  private Object array(Object array) {
    if (Array.getLength(array) > MAX_VALUES) {
      return null;
    }
    List<Object> elements = new ArrayList<>();
    for (int at = 0; at < Array.getLength(array); at++) {
      elements.add(of(Array.get(array, at)));
    }
    String type = array.getClass().getComponentType().getTypeName();
    return tagged("Array", Arrays.asList(type, elements));
  }

  private Object list(Object[] elements) {
    Object array = array(Arrays.copyOf(elements, elements.length, Object[].class));
    String asList = "java.util.Arrays asList ([" + OBJECT + ")Ljava/util/List;";
    return array == null ? null : built(step(asList, null, array));
  }

  private Object filled(Object container, String type) {
    if (Graph.sizeOf(container) > MAX_VALUES) {
      return null;
    }
    List<Object[]> entries = Graph.entriesOf(container);
    if (!(container instanceof Map) && !entries.isEmpty()) {
      Object list = list(entries.stream().map(entry -> entry[0]).toArray());
      return built(step(type + " <init> (Ljava/util/Collection;)V", null, list));
    }
    List<Object> steps = new ArrayList<>(Collections.singleton(step(type + " <init> ()V", null)));
    String put = type + " put (" + OBJECT + OBJECT + ")" + OBJECT;
    entries.forEach(entry -> steps.add(step(put, FIRST_RESULT, of(entry[0]), of(entry[1]))));
    return built(steps.toArray());
  }

  /** One that has not moved yet. */
  private Object iterator(Object iterator, Layout layout) {
    Object source = null;
    for (Field field : layout.fields) {
      Object value = Layout.read(field, iterator);
      if (field.getName().equals("cursor") && !value.equals(0)) {
        return null;
      }
      source = field.getType().isPrimitive() ? source : value;
    }
    String method =
        layout.name.endsWith("ListItr")
            ? "listIterator ()Ljava/util/ListIterator;"
            : "iterator ()Ljava/util/Iterator;";
    Object list = source instanceof Object[] ? list((Object[]) source) : of(source);
    return list == null ? null : built(step("java.util.List " + method, list));
  }

  private static Object literal(Object value) {
    return tagged("Literal", Arrays.asList(value.getClass().getName(), value.toString()));
  }

  private static Object step(String member, Object receiver, Object... arguments) {
    // Kotlin allows spaces in a method's name.
    int name = member.indexOf(' ');
    int descriptor = member.lastIndexOf(" (");
    Object parts =
        Members.describe(
            member.substring(0, name),
            member.substring(name + 1, descriptor),
            member.substring(descriptor + 1));
    return Json.object(
        "member", parts, "receiver", receiver, "arguments", Arrays.asList(arguments));
  }

  private static Object built(Object... steps) {
    return tagged("Built", Arrays.asList(steps));
  }

  private static final class Origin {
    final Object recipe;
    final int size;
    final long glance;

    Origin(Object recipe, int size, long glance) {
      this.glance = glance;
      this.recipe = recipe;
      this.size = size;
    }
  }

  /** By identity, and without keeping the object alive. */
  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other == this
          || (other instanceof Key && get() != null && ((Key) other).get() == get());
    }
  }
}
