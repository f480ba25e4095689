package dev.firsthand.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs tests of the JUnit Platform, one at a time. */
final class Platform {
  private static final String LAUNCHERS = "org.junit.platform.launcher.";

  private Object launcher;

  void run(Class<?> entry, List<Selector> tests, Rerun.Listener listener)
      throws ReflectiveOperationException {
    List<Object> selectors = new ArrayList<>();
    Map<String, Selector> byId = new HashMap<>();
    for (Selector test : tests) {
      select(entry, test, selectors);
      byId.put(test.id, test);
    }
    Class<?> builders = Class.forName(LAUNCHERS + "core.LauncherDiscoveryRequestBuilder");
    Object builder = builders.getMethod("request").invoke(null);
    builders.getMethod("selectors", List.class).invoke(builder, selectors);
    builders
        .getMethod("configurationParameter", String.class, String.class)
        .invoke(builder, "junit.jupiter.execution.parallel.enabled", "false");
    Class<?> type = Class.forName(LAUNCHERS + "TestExecutionListener");
    Object listeners = Array.newInstance(type, 1);
    Array.set(
        listeners,
        0,
        Reflect.implement(type, (event, arguments) -> hear(event, arguments, byId, listener)));
    if (launcher == null) {
      launcher = Class.forName(LAUNCHERS + "core.LauncherFactory").getMethod("create").invoke(null);
    }
    Class<?> request = Class.forName(LAUNCHERS + "LauncherDiscoveryRequest");
    Class.forName(LAUNCHERS + "Launcher")
        .getMethod("execute", request, listeners.getClass())
        .invoke(launcher, Reflect.get(builder, "build"), listeners);
  }

  /** Without an id, a test stands for all methods of its name, inherited ones too. */
  private static void select(Class<?> entry, Selector test, List<Object> all)
      throws ReflectiveOperationException {
    Class<?> selectors = Class.forName("org.junit.platform.engine.discovery.DiscoverySelectors");
    if (!test.id.isEmpty()) {
      all.add(selectors.getMethod("selectUniqueId", String.class).invoke(null, test.id));
      return;
    }
    List<Method> methods = new ArrayList<>();
    for (Class<?> type = entry; type != null; type = type.getSuperclass()) {
      methods.addAll(Arrays.asList(type.getDeclaredMethods()));
    }
    methods.addAll(Arrays.asList(entry.getMethods()));
    Set<Object> signatures = new HashSet<>();
    for (Method method : methods) {
      if (method.getName().equals(test.method)
          && signatures.add(Arrays.asList(method.getParameterTypes()))) {
        all.add(
            selectors
                .getMethod("selectMethod", Class.class, Method.class)
                .invoke(null, entry, method));
      }
    }
    if (signatures.isEmpty()) {
      all.add(selectors.getMethod("selectClass", Class.class).invoke(null, entry));
    }
  }

  /** A project that has never run a test may lack it. */
  static boolean hasLauncher() {
    return ClassLoader.getSystemResource(LAUNCHERS.replace('.', '/') + "Launcher.class") != null;
  }

  private static Object hear(
      String event, Object[] arguments, Map<String, Selector> byId, Rerun.Listener listener) {
    boolean starts = event.equals("executionStarted");
    if (!starts && !event.equals("executionFinished")) {
      return null;
    }
    String id = (String) Reflect.get(arguments[0], "getUniqueId");
    boolean isTest = (Boolean) Reflect.get(arguments[0], "isTest");
    Selector test = byId.getOrDefault(id, isTest ? byId.get("") : null);
    if (starts) {
      if (test != null) {
        listener.started(test);
      }
      return null;
    }
    String status = Reflect.get(arguments[1], "getStatus").toString();
    Selector blamed = test != null || !status.equals("FAILED") ? test : below(id, byId);
    if (status.equals("FAILED") && blamed != null) {
      Optional<?> thrown = (Optional<?>) Reflect.get(arguments[1], "getThrowable");
      listener.failed(blamed, thrown.map(Throwable.class::cast).orElseGet(AssertionError::new));
    }
    if (test != null) {
      listener.finished(test, !status.equals("ABORTED"));
    }
    return null;
  }

  /** The first chosen test in a container. */
  private static Selector below(String container, Map<String, Selector> byId) {
    return byId.values().stream()
        .filter(test -> test.id.isEmpty() || test.id.startsWith(container))
        .min((one, other) -> one.number - other.number)
        .orElse(null);
  }
}
