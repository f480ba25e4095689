package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Runs methods of one TestNG class, in the build's own suite files if it has any. The suites keep
 * their parameters, listeners and groups, and lose the classes that do not matter to those methods.
 */
final class TestNg {
  private static final String TESTNG = "org.testng.TestNG";

  /** Surefire takes expressions of groups, which TestNG does not. */
  private static final Pattern GROUP_OPERATOR = Pattern.compile("[!&|(]|\\b(AND|OR|NOT)\\b");

  private final Batch batch;

  /** The tests' own class, and its companions. */
  private final Set<String> classes = new LinkedHashSet<>();

  /** Among them are the tests of other classes that the chosen ones depend on. */
  private final Set<String> members = new LinkedHashSet<>();

  private TestNg(Batch batch) {
    this.batch = batch;
    for (Selector test : batch.tests) {
      classes.addAll(test.companions);
      classes.add(test.entry);
      members.addAll(test.members);
    }
  }

  static void run(Batch batch, FrameworkSetUp setUp, ClassLoader loader)
      throws ReflectiveOperationException {
    TestNg run = new TestNg(batch);
    Object testng = Reflect.create(TESTNG);
    Reflect.call(TESTNG, testng, "setUseDefaultListeners", false);
    Reflect.call(TESTNG, testng, "setVerbose", 0);
    // A test that was never recorded is in no suite file and no group.
    boolean isRecorded = !run.members.isEmpty();
    if (isRecorded && !setUp.suiteXmlFiles().isEmpty()) {
      Reflect.call(TESTNG, testng, "setTestSuites", setUp.suiteXmlFiles());
      if (setUp.setting("testnames") != null) {
        List<String> names = Arrays.asList(setUp.setting("testnames").split(","));
        Reflect.call(TESTNG, testng, "setTestNames", names);
      }
      if (Reflect.exists("org.testng.IAlterSuiteListener")) {
        listen(testng, "org.testng.IAlterSuiteListener", run::alterSuites);
      }
    } else {
      Object classes = load(run.classes, loader).toArray(new Class<?>[0]);
      Reflect.call(TESTNG, testng, "setTestClasses", classes);
    }
    if (isRecorded) {
      // Groups also decide which set-up methods run.
      setGroups(testng, "setGroups", setUp.setting("groups"));
      setGroups(testng, "setExcludedGroups", setUp.setting("excludegroups"));
    }
    if (setUp.setting("objectfactory") != null) {
      Class<?> factory = Class.forName(setUp.setting("objectfactory"), false, loader);
      Reflect.call(TESTNG, testng, "setObjectFactory", factory);
    }
    Reflect.call(TESTNG, testng, "setListenerClasses", load(setUp.listeners(), loader));
    listen(testng, "org.testng.IMethodInterceptor", run::intercept);
    listen(testng, "org.testng.internal.IResultListener", run::onEvent);
    Reflect.call(TESTNG, testng, "run");
  }

  private static void setGroups(Object testng, String setter, String groups)
      throws ReflectiveOperationException {
    if (groups != null && !GROUP_OPERATOR.matcher(groups).find()) {
      Reflect.call(TESTNG, testng, setter, groups.replaceAll("\\s", ""));
    }
  }

  private static List<Class<?>> load(Iterable<String> names, ClassLoader loader)
      throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      classes.add(Class.forName(name, false, loader));
    }
    return classes;
  }

  /** TestNG has an {@code addListener} for some types, and one that sorts out all of them. */
  private static void listen(Object testng, String type, Reflect.Handler handler)
      throws ReflectiveOperationException {
    Object listener = Reflect.implement(Class.forName(type), handler);
    Class<?> anyListener = Class.forName("org.testng.ITestNGListener");
    try {
      testng.getClass().getMethod("addListener", anyListener).invoke(testng, listener);
    } catch (NoSuchMethodException e) {
      testng.getClass().getMethod("addListener", Object.class).invoke(testng, listener);
    }
  }

  private Object alterSuites(String method, Object[] arguments)
      throws ReflectiveOperationException {
    for (Object suite : (List<?>) arguments[0]) {
      alterSuite(suite);
    }
    return null;
  }

  private void alterSuite(Object suite) throws ReflectiveOperationException {
    runInTurn(suite);
    for (Object test : list(suite, "getTests")) {
      runInTurn(test);
      if (!hasDependencies(test)) {
        keepOwnClasses(test);
        list(test, "getXmlPackages").forEach(this::keepOwnClasses);
      }
    }
    for (Object child : list(suite, "getChildSuites")) {
      alterSuite(child);
    }
  }

  /** What happens is put down to the test that started last, so no two may overlap. */
  private static void runInTurn(Object suiteOrTest) throws ReflectiveOperationException {
    String modes = "org.testng.xml.XmlSuite$ParallelMode";
    Object none = Reflect.exists(modes) ? Reflect.call(modes, null, "valueOf", "NONE") : "none";
    Reflect.call(suiteOrTest.getClass().getName(), suiteOrTest, "setParallel", none);
  }

  /** TestNG also runs the classes that are nested in a listed one. */
  private void keepOwnClasses(Object testOrPackage) {
    list(testOrPackage, "getXmlClasses")
        .removeIf(
            listed -> {
              String name = (String) Reflect.get(listed, "getName");
              return classes.stream().noneMatch(own -> (own + '$').startsWith(name + '$'));
            });
  }

  /** A {@code <test>} that makes groups depend on each other is run whole. */
  private static boolean hasDependencies(Object xmlTest) {
    return !((Map<?, ?>) Reflect.get(xmlTest, "getXmlDependencyGroups")).isEmpty();
  }

  private Object intercept(String event, Object[] arguments) {
    List<?> instances = new ArrayList<>((List<?>) arguments[0]);
    instances.removeIf(instance -> !isWanted(Reflect.get(instance, "getMethod")));
    return instances;
  }

  private boolean isWanted(Object method) {
    // The test context also has the <test>, but its class names Guice, which is optional.
    Object xmlTest = Reflect.get(method, "getXmlTest");
    return find(method) != null
        || members.contains(Selector.keyOf(classOf(method), nameOf(method)))
        || (xmlTest != null && hasDependencies(xmlTest));
  }

  private Object onEvent(String event, Object[] arguments) {
    boolean fails = event.endsWith("Failure") || event.endsWith("WithTimeout");
    boolean isAboutTest = event.startsWith("onTest");
    if (!isAboutTest) {
      if (fails) {
        batch.failedAround(failureOf(arguments[0]));
      }
      return null;
    }
    Object method = Reflect.get(arguments[0], "getMethod");
    Selector test = find(method);
    if (test == null) {
      return null;
    }
    if (event.equals("onTestStart")) {
      batch.started(classOf(method), nameOf(method));
      return null;
    }
    if (fails) {
      batch.listener.failed(test, failureOf(arguments[0]));
    }
    batch.listener.finished(test, !event.equals("onTestSkipped"));
    return null;
  }

  private Selector find(Object method) {
    return batch.find(classOf(method), nameOf(method));
  }

  private static Throwable failureOf(Object result) {
    Throwable thrown = (Throwable) Reflect.get(result, "getThrowable");
    return thrown == null ? new AssertionError() : thrown;
  }

  private static String classOf(Object method) {
    return (String) Reflect.get(Reflect.get(method, "getTestClass"), "getName");
  }

  private static String nameOf(Object method) {
    return (String) Reflect.get(method, "getMethodName");
  }

  private static List<?> list(Object object, String getter) {
    return (List<?>) Reflect.get(object, getter);
  }
}
