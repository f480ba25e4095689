package dev.firsthand.worker;

import java.util.StringJoiner;

/** Runs methods of one TestNG class. */
final class TestNg {
  private TestNg() {}

  static void run(Class<?> entry, Batch batch) throws ReflectiveOperationException {
    StringJoiner methods = new StringJoiner(",");
    for (Selector test : batch.tests) {
      methods.add(entry.getName() + "." + test.method);
    }
    boolean isWhole = batch.find("", "") != null;
    String[] arguments = {
      "-usedefaultlisteners",
      "false",
      isWhole ? "-testclass" : "-methods",
      isWhole ? entry.getName() : methods.toString()
    };
    Object listener =
        Reflect.implement(
            Class.forName("org.testng.internal.IResultListener"),
            (event, results) -> hear(event, results[0], entry, batch));
    Class.forName("org.testng.TestNG")
        .getMethod("privateMain", String[].class, Class.forName("org.testng.ITestListener"))
        .invoke(null, arguments, listener);
  }

  private static Object hear(String event, Object result, Class<?> entry, Batch batch) {
    boolean fails = event.endsWith("Failure") || event.endsWith("WithTimeout");
    if (!event.startsWith("onTest") && !fails) {
      return null;
    }
    String name = (String) Reflect.get(Reflect.get(result, "getMethod"), "getMethodName");
    Selector test = event.startsWith("onTest") ? batch.find(entry.getName(), name) : null;
    if (fails) {
      Throwable thrown = (Throwable) Reflect.get(result, "getThrowable");
      thrown = thrown == null ? new AssertionError() : thrown;
      if (test == null) {
        batch.failedAround(thrown);
      } else {
        batch.listener.failed(test, thrown);
      }
    }
    if (event.equals("onTestStart")) {
      batch.started(test);
    } else if (test != null) {
      batch.listener.finished(test, !event.equals("onTestSkipped"));
    }
    return null;
  }
}
