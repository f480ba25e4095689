package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The tests of a class for which JUnit 4 or Jupiter would only make an instance and call its
 * set-up, the test and its tear-down.
 *
 * <p>A class can ask either framework for more in two ways only: by an annotation, or by an
 * interface that has one. So any annotation that is not known here leaves the test, or the whole
 * class, to its framework. So does every case in which the versions of a framework differ.
 */
final class PlainClass {
  private static final String JUPITER = "org.junit.jupiter.api.";
  private static final String JUNIT_4_ASSUMPTION = "org.junit.internal.AssumptionViolatedException";

  /** These only name or sort tests. */
  private static final List<String> HARMLESS =
      Arrays.asList(
          JUPITER + "DisplayName",
          JUPITER + "Tag",
          JUPITER + "Tags",
          "org.junit.experimental.categories.Category",
          "java.lang.Deprecated",
          "kotlin.Metadata");

  /** On a method, these matter to other tests. Any other annotation concerns only that method. */
  private static final List<String> AROUND_TESTS =
      Arrays.asList(
          JUPITER + "BeforeAll",
          JUPITER + "AfterAll",
          JUPITER + "BeforeEach",
          JUPITER + "AfterEach",
          "org.junit.BeforeClass",
          "org.junit.AfterClass",
          "org.junit.Before",
          "org.junit.After",
          "org.junit.Rule",
          "org.junit.ClassRule");

  private final boolean isJupiter;
  private final String testMark;
  private final String beforeMark;
  private final String afterMark;
  private final Map<String, Method> tests = new TreeMap<>();

  /** Both in the order in which they run. */
  private final List<Method> before = new ArrayList<>();

  private final List<Method> after = new ArrayList<>();
  private Constructor<?> constructor;

  private PlainClass(Class<?> type, boolean isJupiter) {
    this.isJupiter = isJupiter;
    testMark = isJupiter ? JUPITER + "Test" : "org.junit.Test";
    beforeMark = isJupiter ? JUPITER + "BeforeEach" : "org.junit.Before";
    afterMark = isJupiter ? JUPITER + "AfterEach" : "org.junit.After";
    if (!read(type)) {
      tests.clear();
    }
  }

  static PlainClass ofJupiter(Class<?> type) {
    return new PlainClass(type, true);
  }

  static PlainClass ofJUnit4(Class<?> type) {
    return new PlainClass(type, false);
  }

  /** By name. Empty if the class is not plain. */
  Map<String, Method> tests() {
    return tests;
  }

  /** All that was thrown, in order. */
  List<Throwable> run(Method test) {
    List<Throwable> thrown = new ArrayList<>();
    Object instance;
    try {
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      thrown.add(e instanceof InvocationTargetException ? e.getCause() : e);
      return thrown;
    }
    for (Method method : before) {
      if (thrown.isEmpty()) {
        note(call(method, instance), thrown);
      }
    }
    if (thrown.isEmpty()) {
      Throwable outcome = call(test, instance);
      note(isJupiter ? outcome : unlessExpected(test, outcome), thrown);
    }
    for (Method method : after) {
      note(call(method, instance), thrown);
    }
    Thread.interrupted();
    return thrown;
  }

  /** Null if the test passed, or gave up on an assumption. */
  Throwable failureAmong(List<Throwable> thrown) {
    // JUnit 4 reports several exceptions as failures, whatever they are.
    if (!isJupiter && thrown.size() > 1) {
      return thrown.get(0);
    }
    return thrown.stream().filter(failure -> !isAssumption(failure)).findFirst().orElse(null);
  }

  /** Whether the class is plain. */
  private boolean read(Class<?> entry) {
    Constructor<?>[] constructors = entry.getDeclaredConstructors();
    if (constructors.length != 1 || Modifier.isAbstract(entry.getModifiers())) {
      return false;
    }
    constructor = constructors[0];
    if (constructor.getParameterCount() > 0 || !hasOnly(constructor, "")) {
      return false;
    }
    if (!isVisible(entry.getModifiers())
        || (!isJupiter && !isVisible(constructor.getModifiers()))) {
      return false;
    }
    Map<String, Integer> declarations = new HashMap<>();
    for (Class<?> type = entry; type != Object.class; type = type.getSuperclass()) {
      boolean hasPlainFields =
          Arrays.stream(type.getDeclaredFields()).allMatch(field -> hasOnly(field, ""));
      if (!hasPlainFields || !hasOnly(type, "") || type.getInterfaces().length > 0) {
        return false;
      }
      if (!readMethods(type, declarations)) {
        return false;
      }
    }
    // What overrides what, and where it then runs, has changed between versions.
    tests.keySet().removeIf(name -> declarations.get(name) > 1);
    return before.stream().allMatch(method -> declarations.get(method.getName()) == 1)
        && after.stream().allMatch(method -> declarations.get(method.getName()) == 1);
  }

  /** Counts in {@code declarations} the methods without parameters, by name. */
  private boolean readMethods(Class<?> type, Map<String, Integer> declarations) {
    int befores = before.size();
    int afters = after.size();
    for (Method method : type.getDeclaredMethods()) {
      if (method.isBridge()) {
        continue;
      }
      if (method.getParameterCount() == 0) {
        declarations.merge(method.getName(), 1, Integer::sum);
      }
      if (isPlain(method, beforeMark)) {
        before.add(0, method);
      } else if (isPlain(method, afterMark)) {
        after.add(method);
      } else if (isAroundTests(method, new HashSet<>())) {
        return false;
      } else if (isPlain(method, testMark) && (isJupiter || hasPlainElements(method))) {
        tests.put(method.getName(), method);
      } else if (!isJupiter && has(method, testMark) && !isCallable(method)) {
        // JUnit 4 refuses the whole class.
        return false;
      }
    }
    // The frameworks have orders of their own for several in one class.
    return before.size() <= befores + 1 && after.size() <= afters + 1;
  }

  private boolean isPlain(Method method, String mark) {
    return has(method, mark) && hasOnly(method, mark) && isCallable(method);
  }

  private boolean isCallable(Method method) {
    return method.getParameterCount() == 0
        && method.getReturnType() == void.class
        && !Modifier.isStatic(method.getModifiers())
        && isVisible(method.getModifiers());
  }

  private boolean isVisible(int modifiers) {
    return isJupiter ? !Modifier.isPrivate(modifiers) : Modifier.isPublic(modifiers);
  }

  /** JUnit 4.12 and 4.13 disagree on whether a failed assumption can be the expected exception. */
  private boolean hasPlainElements(Method test) {
    Annotation mark = Reflect.annotation(test, testMark);
    Class<?> expected = (Class<?>) Reflect.get(mark, "expected");
    boolean mayBeAssumption =
        expected.isAssignableFrom(RuntimeException.class)
            || Reflect.extendsClass(expected, JUNIT_4_ASSUMPTION);
    return Reflect.get(mark, "timeout").equals(0L) && !mayBeAssumption;
  }

  /** Jupiter also follows the annotations of annotations. */
  private static boolean isAroundTests(AnnotatedElement element, Set<Class<?>> seen) {
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      Class<?> type = annotation.annotationType();
      boolean isWorthALook = !type.getName().startsWith("java.") && seen.add(type);
      if (AROUND_TESTS.contains(type.getName()) || (isWorthALook && isAroundTests(type, seen))) {
        return true;
      }
    }
    return false;
  }

  private static boolean has(Method method, String mark) {
    return Reflect.annotation(method, mark) != null;
  }

  private static boolean hasOnly(AnnotatedElement element, String mark) {
    for (Annotation annotation : element.getDeclaredAnnotations()) {
      String name = annotation.annotationType().getName();
      if (!name.equals(mark) && !HARMLESS.contains(name)) {
        return false;
      }
    }
    return true;
  }

  private boolean isAssumption(Throwable thrown) {
    Class<?> type = thrown.getClass();
    return Reflect.extendsClass(type, JUNIT_4_ASSUMPTION)
        || (isJupiter && Reflect.extendsClass(type, "org.opentest4j.TestAbortedException"));
  }

  /** As JUnit 4's {@code ExpectException} does it. */
  private Throwable unlessExpected(Method test, Throwable thrown) {
    Class<?> expected = (Class<?>) Reflect.get(Reflect.annotation(test, testMark), "expected");
    if (expected.getName().equals("org.junit.Test$None")) {
      return thrown;
    }
    if (thrown == null) {
      return new AssertionError("Expected exception: " + expected.getName());
    }
    if (expected.isInstance(thrown)) {
      return null;
    }
    return isAssumption(thrown) ? thrown : new Exception("Unexpected exception", thrown);
  }

  private static void note(Throwable outcome, List<Throwable> thrown) {
    if (outcome != null) {
      thrown.add(outcome);
    }
  }

  /** What it threw, or null. */
  private static Throwable call(Method method, Object instance) {
    try {
      method.setAccessible(true);
      method.invoke(instance);
      return null;
    } catch (InvocationTargetException e) {
      return e.getCause();
    } catch (IllegalAccessException e) {
      return e;
    }
  }
}
