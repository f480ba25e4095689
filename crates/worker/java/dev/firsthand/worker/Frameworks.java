package dev.firsthand.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Starts a test with the project's own version of its framework, and so by reflection. */
final class Frameworks {
  private Frameworks() {}

  /** Runs one method, or with an empty name the class. Throws its failure; says if any test ran. */
  static boolean run(String framework, String className, String method) throws Throwable {
    Class<?> tests = Class.forName(className, false, Frameworks.class.getClassLoader());
    switch (framework) {
      case "Call":
        tests.getMethod(method).invoke(null);
        return true;
      case "JUnit3":
        return junit3(tests, method);
      case "JUnit4":
        return junit4(tests, method);
      case "JUnitPlatform":
        return platform(tests, method);
      case "TestNg":
        return testNg(tests, method);
      default:
        throw new IllegalArgumentException(framework);
    }
  }

  private static boolean junit3(Class<?> tests, String method) throws Throwable {
    Class<?> suite = Class.forName("junit.framework.TestSuite");
    Class<?> results = Class.forName("junit.framework.TestResult");
    Object test;
    if (!method.isEmpty()) {
      test = suite.getMethod("createTest", Class.class, String.class).invoke(null, tests, method);
    } else if (named(tests.getMethods(), "suite") != null) {
      test = tests.getMethod("suite").invoke(null);
    } else {
      test = suite.getConstructor(Class.class).newInstance(tests);
    }
    Object result = results.getConstructor().newInstance();
    Class.forName("junit.framework.Test").getMethod("run", results).invoke(test, result);
    throwFirst(Collections.list((Enumeration<?>) get(result, "errors")), "thrownException");
    throwFirst(Collections.list((Enumeration<?>) get(result, "failures")), "thrownException");
    return (Integer) get(result, "runCount") > 0;
  }

  private static boolean junit4(Class<?> tests, String method) throws Throwable {
    Class<?> requests = Class.forName("org.junit.runner.Request");
    Object request =
        method.isEmpty()
            ? requests.getMethod("aClass", Class.class).invoke(null, tests)
            : requests.getMethod("method", Class.class, String.class).invoke(null, tests, method);
    Class<?> core = Class.forName("org.junit.runner.JUnitCore");
    Object result =
        core.getMethod("run", requests).invoke(core.getConstructor().newInstance(), request);
    throwFirst((List<?>) get(result, "getFailures"), "getException");
    return (Integer) get(result, "getRunCount") > 0;
  }

  private static boolean platform(Class<?> tests, String method) throws Throwable {
    String launchers = "org.junit.platform.launcher.";
    Class<?> selectors = Class.forName("org.junit.platform.engine.discovery.DiscoverySelectors");
    Object selector =
        method.isEmpty()
            ? selectors.getMethod("selectClass", Class.class).invoke(null, tests)
            : selectors
                .getMethod("selectMethod", Class.class, Method.class)
                .invoke(null, tests, named(tests.getDeclaredMethods(), method));
    Class<?> builders = Class.forName(launchers + "core.LauncherDiscoveryRequestBuilder");
    Object builder = builders.getMethod("request").invoke(null);
    builders
        .getMethod("selectors", List.class)
        .invoke(builder, Collections.singletonList(selector));
    Object listener =
        Class.forName(launchers + "listeners.SummaryGeneratingListener")
            .getConstructor()
            .newInstance();
    Object listeners = Array.newInstance(Class.forName(launchers + "TestExecutionListener"), 1);
    Array.set(listeners, 0, listener);
    Object launcher =
        Class.forName(launchers + "core.LauncherFactory").getMethod("create").invoke(null);
    Class<?> request = Class.forName(launchers + "LauncherDiscoveryRequest");
    Class.forName(launchers + "Launcher")
        .getMethod("execute", request, listeners.getClass())
        .invoke(launcher, get(builder, "build"), listeners);
    Object summary = get(listener, "getSummary");
    throwFirst((List<?>) get(summary, "getFailures"), "getException");
    return (Long) get(summary, "getTestsSucceededCount") > 0;
  }

  private static boolean testNg(Class<?> tests, String method) throws Throwable {
    String[] arguments = {
      "-usedefaultlisteners",
      "false",
      method.isEmpty() ? "-testclass" : "-methods",
      method.isEmpty() ? tests.getName() : tests.getName() + "." + method
    };
    Object listener =
        Class.forName("org.testng.TestListenerAdapter").getConstructor().newInstance();
    Class.forName("org.testng.TestNG")
        .getMethod("privateMain", String[].class, Class.forName("org.testng.ITestListener"))
        .invoke(null, arguments, listener);
    throwFirst((List<?>) get(listener, "getConfigurationFailures"), "getThrowable");
    throwFirst((List<?>) get(listener, "getFailedTests"), "getThrowable");
    return !((List<?>) get(listener, "getPassedTests")).isEmpty();
  }

  private static void throwFirst(List<?> failures, String getter) throws Throwable {
    if (!failures.isEmpty()) {
      throw (Throwable) get(failures.get(0), getter);
    }
  }

  private static Method named(Method[] methods, String name) {
    for (Method method : methods) {
      if (method.getName().equals(name)) {
        return method;
      }
    }
    return null;
  }

  private static Object get(Object object, String getter) throws ReflectiveOperationException {
    Method method = object.getClass().getMethod(getter);
    method.setAccessible(true);
    return method.invoke(object);
  }
}
