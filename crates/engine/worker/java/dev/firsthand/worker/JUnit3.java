package dev.firsthand.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;

/** Runs part of a JUnit 3 suite, inside the decorators that the suite puts around it. */
final class JUnit3 {
  private static final String CASE = "junit.framework.TestCase";
  private static final String SUITE = "junit.framework.TestSuite";
  private static final String DECORATOR = "junit.extensions.TestDecorator";
  private static final String RUNNER = "org.junit.internal.runners.JUnit38ClassRunner";

  private final boolean keepsSuites;
  private final RunListeners runListeners;

  /** Building a suite constructs all its tests, so it is kept while its tests can be made anew. */
  private final Map<Class<?>, Node> suites = new HashMap<>();

  JUnit3(boolean keepsSuites, RunListeners runListeners) {
    this.keepsSuites = keepsSuites;
    this.runListeners = runListeners;
  }

  /** JUnit 4's own runners for these classes cannot pick a test from a suite inside a suite. */
  static boolean takes(Class<?> entry) {
    Annotation runWith = Reflect.annotation(entry, "org.junit.runner.RunWith");
    if (runWith == null) {
      return Reflect.extendsClass(entry, CASE) || suiteMethod(entry) != null;
    }
    Class<?> runner = (Class<?>) Reflect.get(runWith, "value");
    return runner.getName().equals("org.junit.runners.AllTests");
  }

  private static Method suiteMethod(Class<?> entry) {
    try {
      Method suite = entry.getMethod("suite");
      return Modifier.isStatic(suite.getModifiers()) ? suite : null;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  void run(Class<?> entry, Batch batch) throws ReflectiveOperationException {
    Method suite = suiteMethod(entry);
    boolean isPlain = keepsSuites && batch.tests.stream().allMatch(test -> test.hasPlainSuite);
    Node root = suites.remove(entry);
    if (root == null) {
      Object whole =
          suite != null
              ? suite.invoke(null)
              : Class.forName(SUITE).getConstructor(Class.class).newInstance(entry);
      root = new Node(whole);
    }
    Run run = new Run(batch, isPlain, root.test);
    Object chosen = run.prune(root);
    if (isPlain && !run.spendsInstance) {
      suites.put(entry, root);
    }
    if (chosen != null) {
      run.start(chosen);
    }
    // A suite method that a class inherits does not list the class's own tests.
    if (suite != null && suite.getDeclaringClass() != entry) {
      for (Selector test : batch.tests) {
        boolean isOwnMethod = test.className.equals(test.entry) && !test.method.isEmpty();
        if (isOwnMethod && !run.found.contains(test)) {
          run.start(create(entry, test.method));
        }
      }
    }
  }

  private static Object create(Class<?> type, String name) throws ReflectiveOperationException {
    Method create = Class.forName(SUITE).getMethod("createTest", Class.class, String.class);
    return create.invoke(null, type, name);
  }

  /** A test, suite or decorator, with the children that it was built with. */
  private static final class Node {
    final Object test;
    final List<Node> children = new ArrayList<>();

    /** Where it holds its children; null for a test. */
    Field holder;

    /** Null unless it is a test case. */
    String name;

    Node(Object test) throws ReflectiveOperationException {
      this.test = test;
      Class<?> type = test.getClass();
      if (Reflect.extendsClass(type, SUITE)) {
        holder = Reflect.field(Class.forName(SUITE), "fTests");
        for (Object child : Collections.list((Enumeration<?>) Reflect.get(test, "tests"))) {
          children.add(new Node(child));
        }
      } else if (Reflect.extendsClass(type, DECORATOR)) {
        holder = Reflect.field(Class.forName(DECORATOR), "fTest");
        children.add(new Node(holder.get(test)));
      } else if (Reflect.extendsClass(type, CASE)) {
        name = String.valueOf(Reflect.get(test, "getName"));
      }
    }
  }

  private final class Run {
    final Batch batch;

    /** Whether the suite's own instances are left unused, for the next run. */
    final boolean makesTestsAnew;

    final Set<Selector> found = new HashSet<>();
    final Class<?> tests = Class.forName("junit.framework.Test");
    final Class<?> results = Class.forName("junit.framework.TestResult");
    final Object result = results.getConstructor().newInstance();
    boolean spendsInstance;

    /** The test that is being made anew, and has been announced. */
    Selector announced;

    Run(Batch batch, boolean makesTestsAnew, Object suite) throws ReflectiveOperationException {
      this.batch = batch;
      this.makesTestsAnew = makesTestsAnew;
      Class<?> listeners = Class.forName("junit.framework.TestListener");
      Method addListener = results.getMethod("addListener", listeners);
      if (!runListeners.isEmpty()) {
        Object runner = Class.forName(RUNNER).getConstructor(tests).newInstance(suite);
        Object notifier = runListeners.newNotifier();
        addListener.invoke(
            result, Reflect.call(RUNNER, runner, "createAdaptingListener", notifier));
      }
      addListener.invoke(result, Reflect.implement(listeners, this::onEvent));
    }

    void start(Object test) throws ReflectiveOperationException {
      tests.getMethod("run", results).invoke(test, result);
    }

    /** Leaves only the chosen tests in the node, and returns it, or null if there are none. */
    Object prune(Node node) throws ReflectiveOperationException {
      if (node.holder == null) {
        return node.name == null ? pruneOther(node) : pruneCase(node);
      }
      Vector<Object> kept = new Vector<>();
      for (Node child : node.children) {
        Object test = prune(child);
        if (test != null) {
          kept.add(test);
        }
      }
      if (kept.isEmpty()) {
        return null;
      }
      node.holder.set(node.test, node.holder.getName().equals("fTest") ? kept.get(0) : kept);
      return node.test;
    }

    private Object pruneCase(Node node) {
      Selector test = batch.find(node.test.getClass().getName(), node.name);
      if (test == null) {
        return null;
      }
      found.add(test);
      if (!makesTestsAnew) {
        spendsInstance = true;
        return node.test;
      }
      return Reflect.implement(
          tests, (method, arguments) -> method.equals("run") ? runAnew(node, test) : (Object) 1);
    }

    /** An adapter around a JUnit 4 class runs whole. */
    private Object pruneOther(Node node) {
      boolean isWanted = batch.findShown(node.test.toString()) != null;
      for (Selector test : batch.tests) {
        if (test.className.equals(node.test.toString())) {
          found.add(test);
          isWanted = true;
        }
      }
      spendsInstance |= isWanted;
      return isWanted ? node.test : null;
    }

    private Object runAnew(Node node, Selector test) {
      announced = test;
      batch.started(node.test.getClass().getName(), node.name);
      try {
        // A test may show another name than that of its method.
        String method = (String) Reflect.field(Class.forName(CASE), "fName").get(node.test);
        start(create(node.test.getClass(), method));
      } catch (InvocationTargetException e) {
        batch.listener.failed(test, e.getCause());
      } catch (ReflectiveOperationException e) {
        batch.listener.failed(test, e);
      }
      announced = null;
      return null;
    }

    private Object onEvent(String event, Object[] arguments) {
      Object subject = arguments[0];
      boolean isCase = Reflect.extendsClass(subject.getClass(), CASE);
      Selector test = announced;
      if (test == null) {
        test =
            isCase
                ? batch.find(subject.getClass().getName(), "" + Reflect.get(subject, "getName"))
                : batch.findShown(subject.toString());
      }
      if (event.equals("startTest")) {
        if (announced == null && isCase) {
          batch.started(subject.getClass().getName(), "" + Reflect.get(subject, "getName"));
        } else if (announced == null) {
          batch.startedShown(subject.toString());
        }
      } else if (test != null && event.equals("endTest")) {
        batch.listener.finished(test, true);
      } else if (test != null) {
        batch.listener.failed(test, (Throwable) arguments[1]);
      } else if (arguments.length > 1 && !subject.getClass().getName().endsWith("Facade")) {
        // Not a test of an adapter that runs only because its neighbour was chosen.
        batch.failedAround((Throwable) arguments[1]);
      }
      if (batch.listener.shouldStop()) {
        Reflect.get(result, "stop");
      }
      return null;
    }
  }
}
