package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Calls the JUnit 4 and Jupiter tests that need no more than a new instance, its set-up and its
 * tear-down. At any annotation that it does not know, it leaves the test to its framework.
 */
final class PlainTests {
  private static final String JUPITER = "org.junit.jupiter.api.";
  private static final List<String> HARMLESS =
      Arrays.asList(
          JUPITER + "DisplayName",
          JUPITER + "Tag",
          JUPITER + "Tags",
          "org.junit.experimental.categories.Category",
          "java.lang.Deprecated",
          "kotlin.Metadata");
  private static final List<String> AROUND_CLASS =
      Arrays.asList(
          JUPITER + "BeforeAll",
          JUPITER + "AfterAll",
          "org.junit.BeforeClass",
          "org.junit.AfterClass",
          "org.junit.Rule",
          "org.junit.ClassRule");

  /** Whether settings may have changed how Jupiter runs every test. */
  private final boolean isJupiterSetUp;

  private final Map<Class<?>, Outline> outlines = new HashMap<>();

  PlainTests(ClassLoader loader) {
    isJupiterSetUp =
        loader.getResource("junit-platform.properties") != null
            || System.getProperties().stringPropertyNames().stream()
                .anyMatch(name -> name.startsWith("junit.jupiter."));
  }

  /** Runs those that are plain, and returns the others. */
  List<Selector> runSome(Class<?> entry, List<Selector> tests, Rerun.Listener listener) {
    Selector first = tests.get(0);
    boolean isNew = first.id.isEmpty() && first.framework.equals("JUnitPlatform");
    boolean isJupiter = (isNew || first.id.startsWith("[engine:junit-jupiter]")) && !isJupiterSetUp;
    if (!isJupiter && (!tests.get(0).framework.equals("JUnit4") || JUnit3.takes(entry))) {
      return tests;
    }
    Outline outline = outlines.computeIfAbsent(entry, type -> new Outline(type, isJupiter));
    List<Selector> others = new ArrayList<>();
    for (Selector test : tests) {
      boolean isWhole = isNew && test.method.isEmpty() && !Platform.hasLauncher();
      Method method = outline.tests.get(test.method);
      boolean isOwn = !isJupiter || isNew || test.id.endsWith("]/[method:" + test.method + "()]");
      if (!outline.isPlain
          || (method == null && !isWhole)
          || !isOwn
          || !test.className.equals(test.entry)) {
        others.add(test);
      } else {
        for (Method each : isWhole ? outline.tests.values() : Collections.singleton(method)) {
          run(outline, each, test, listener);
        }
      }
    }
    return others;
  }

  private static void run(Outline outline, Method method, Selector test, Rerun.Listener listener) {
    if (!listener.hasHeardEnough()) {
      listener.started(test);
      Throwable thrown = outline.run(method);
      boolean gaveUp = thrown != null && isAssumption(thrown);
      if (thrown != null && !gaveUp) {
        listener.failed(test, thrown);
      }
      listener.finished(test, !gaveUp);
    }
  }

  private static boolean isAssumption(Throwable thrown) {
    return Reflect.extendsClass(thrown.getClass(), "org.opentest4j.TestAbortedException")
        || Reflect.extendsClass(
            thrown.getClass(), "org.junit.internal.AssumptionViolatedException");
  }

  private static final class Outline {
    final Map<String, Method> tests = new HashMap<>();
    final List<Method> before = new ArrayList<>();
    final List<Method> after = new ArrayList<>();
    final Constructor<?> constructor;
    final String testMark;
    boolean isPlain;

    Outline(Class<?> entry, boolean isJupiter) {
      Constructor<?>[] constructors = entry.getDeclaredConstructors();
      constructor = constructors.length == 1 ? constructors[0] : null;
      isPlain = constructor != null && constructor.getParameterCount() == 0;
      testMark = isJupiter ? JUPITER + "Test" : "org.junit.Test";
      String beforeMark = isJupiter ? JUPITER + "BeforeEach" : "org.junit.Before";
      String afterMark = isJupiter ? JUPITER + "AfterEach" : "org.junit.After";
      Set<String> overriding = new HashSet<>();
      for (Class<?> type = entry; isPlain && type != Object.class; type = type.getSuperclass()) {
        isPlain = hasOnly(type, "") && type.getInterfaces().length == 0;
        isPlain &= Arrays.stream(type.getDeclaredFields()).allMatch(field -> hasOnly(field, ""));
        int befores = before.size();
        int afters = after.size();
        for (Method method : type.getDeclaredMethods()) {
          if (!method.isBridge()) {
            boolean isNew = method.getParameterCount() > 0 || overriding.add(method.getName());
            note(method, isNew, beforeMark, before);
            note(method, isNew, afterMark, after);
            noteTest(method, isNew);
          }
        }
        // The frameworks have orders of their own for several in one class.
        isPlain &= before.size() <= befores + 1 && after.size() <= afters + 1;
      }
    }

    private void note(Method method, boolean isNew, String mark, List<Method> found) {
      if (Reflect.annotation(method, mark) != null) {
        boolean isListed = found.stream().anyMatch(it -> it.getName().equals(method.getName()));
        isPlain &= hasOnly(method, mark) && isCallable(method) && (isNew || isListed);
        if (isNew) {
          found.add(method);
        }
      }
    }

    private void noteTest(Method method, boolean isNew) {
      for (Annotation annotation : method.getAnnotations()) {
        isPlain &= !AROUND_CLASS.contains(annotation.annotationType().getName());
        for (Annotation inner : annotation.annotationType().getAnnotations()) {
          isPlain &= !inner.annotationType().getName().matches(".*\\.(Before|After)(Each|All)");
        }
      }
      Annotation mark = Reflect.annotation(method, testMark);
      if (mark != null && isNew && hasOnly(method, testMark) && isCallable(method)) {
        if (testMark.startsWith(JUPITER) || Reflect.get(mark, "timeout").equals(0L)) {
          tests.put(method.getName(), method);
        }
      }
    }

    private static boolean isCallable(Method method) {
      int refused = Modifier.STATIC | Modifier.PRIVATE;
      return method.getParameterCount() == 0 && (method.getModifiers() & refused) == 0;
    }

    private static boolean hasOnly(AnnotatedElement element, String mark) {
      return Arrays.stream(element.getDeclaredAnnotations())
          .map(annotation -> annotation.annotationType().getName())
          .allMatch(name -> name.equals(mark) || HARMLESS.contains(name));
    }

    /** What the test threw, or null. */
    Throwable run(Method test) {
      Object instance;
      try {
        constructor.setAccessible(true);
        instance = constructor.newInstance();
      } catch (InvocationTargetException e) {
        return e.getCause();
      } catch (ReflectiveOperationException | Error e) {
        return e;
      }
      Throwable thrown = null;
      for (int at = before.size() - 1; at >= 0 && thrown == null; at--) {
        thrown = call(before.get(at), instance);
      }
      thrown = thrown == null ? unlessExpected(test, call(test, instance)) : thrown;
      for (Method method : after) {
        Throwable later = call(method, instance);
        thrown = thrown == null || (later != null && isAssumption(thrown)) ? later : thrown;
      }
      Thread.interrupted();
      return thrown;
    }

    private Throwable unlessExpected(Method test, Throwable thrown) {
      if (testMark.startsWith(JUPITER)) {
        return thrown;
      }
      Class<?> expected = (Class<?>) Reflect.get(Reflect.annotation(test, testMark), "expected");
      if (expected.getName().equals("org.junit.Test$None") || expected.isInstance(thrown)) {
        return expected.isInstance(thrown) ? null : thrown;
      }
      return thrown == null ? new AssertionError("Expected exception: " + expected) : thrown;
    }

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
}
