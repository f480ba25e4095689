package dev.firsthand.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs tests on the JUnit Platform, one at a time. */
final class Platform {
  private static final String PACKAGE = "org.junit.platform.launcher.";
  private static final String LAUNCHER = PACKAGE + "Launcher";
  private static final String FACTORY = PACKAGE + "core.LauncherFactory";
  private static final String SESSION = PACKAGE + "LauncherSession";
  private static final String BUILDER = PACKAGE + "core.LauncherDiscoveryRequestBuilder";
  private static final String SELECTORS = "org.junit.platform.engine.discovery.DiscoverySelectors";

  private final FrameworkSetUp setUp;
  private final ClassLoader loader;
  private final RunListeners runListeners;
  private final Map<String, String> parameters;

  private Object launcher;

  /** Null unless a launcher session is open. */
  private Object session;

  /** An interceptor may replace the context class loader while the session opens. */
  private ClassLoader sessionLoader;

  Platform(FrameworkSetUp setUp, ClassLoader loader, RunListeners runListeners) {
    this.setUp = setUp;
    this.loader = loader;
    this.runListeners = runListeners;
    parameters = setUp.configurationParameters();
    // What happens is put down to the test that started last, so no two may overlap.
    parameters.put("junit.jupiter.execution.parallel.enabled", "false");
    parameters.put("junit.vintage.execution.parallel.enabled", "false");
    parameters.put("cucumber.execution.parallel.enabled", "false");
    parameters.put("testng.parallel", "none");
  }

  /** The tests have one entry and one engine. */
  void run(List<Selector> tests, Rerun.Listener listener) throws ReflectiveOperationException {
    openSession();
    Selector first = tests.get(0);
    if (!setUp.listeners().isEmpty()) {
      runListeners.startRun(first.entry.isEmpty() ? Object.class : load(first.entry));
    }
    Object request = request(tests, false);
    if (!findsAll(request, tests)) {
      request = request(tests, true);
    }
    Class<?> type = Class.forName(PACKAGE + "TestExecutionListener");
    PlatformEvents events = new PlatformEvents(new Batch(tests, listener), runListeners);
    Object listeners = Array.newInstance(type, 1);
    Array.set(listeners, 0, Reflect.implement(type, events::onEvent));
    Reflect.call(LAUNCHER, launcher, "execute", request, listeners);
  }

  void closeSession() throws ReflectiveOperationException {
    if (session != null) {
      Object open = session;
      session = null;
      launcher = null;
      Thread.currentThread().setContextClassLoader(sessionLoader);
      Reflect.call(SESSION, open, "close");
    }
  }

  /** A launcher that no listener watches is kept, since making one searches the class path. */
  private void openSession() throws ReflectiveOperationException {
    if (session != null) {
      Thread.currentThread().setContextClassLoader(sessionLoader);
    } else if (setUp.hasLauncherServices() && Reflect.exists(SESSION)) {
      session = Reflect.call(FACTORY, null, "openSession");
      sessionLoader = Thread.currentThread().getContextClassLoader();
      launcher = Reflect.call(SESSION, session, "getLauncher");
    } else if (launcher == null) {
      launcher = Reflect.call(FACTORY, null, "create");
    }
  }

  private Object request(List<Selector> tests, boolean byClass)
      throws ReflectiveOperationException {
    List<Object> selectors = new ArrayList<>();
    Set<String> classes = new HashSet<>();
    for (Selector test : tests) {
      if (test.id.isEmpty()) {
        selectUnrecorded(test, selectors);
      } else if (byClass || test.id.equals(test.engine())) {
        classes.add(test.entry);
      } else {
        selectors.add(Reflect.call(SELECTORS, null, "selectUniqueId", test.id));
      }
      classes.addAll(test.companions);
    }
    for (String name : classes) {
      selectors.add(Reflect.call(SELECTORS, null, "selectClass", name));
    }
    Object builder = Reflect.call(BUILDER, null, "request");
    Reflect.call(BUILDER, builder, "selectors", selectors);
    Reflect.call(BUILDER, builder, "configurationParameters", parameters);
    Reflect.call(BUILDER, builder, "filters", PlatformFilter.filtersFor(tests));
    return Reflect.call(BUILDER, builder, "build");
  }

  /** Without an id, a test stands for all methods of its name, inherited ones too. */
  private void selectUnrecorded(Selector test, List<Object> selectors)
      throws ReflectiveOperationException {
    Class<?> entry = load(test.entry);
    List<Method> methods = new ArrayList<>();
    for (Class<?> type = entry; type != null; type = type.getSuperclass()) {
      methods.addAll(Arrays.asList(type.getDeclaredMethods()));
    }
    methods.addAll(Arrays.asList(entry.getMethods()));
    Set<Object> signatures = new HashSet<>();
    for (Method method : methods) {
      if (method.getName().equals(test.method)
          && signatures.add(Arrays.asList(method.getParameterTypes()))) {
        selectors.add(Reflect.call(SELECTORS, null, "selectMethod", entry, method));
      }
    }
    if (signatures.isEmpty()) {
      selectors.add(Reflect.call(SELECTORS, null, "selectClass", entry));
    }
  }

  /** An engine inside a suite may not understand ids, and then has to be given the whole suite. */
  private boolean findsAll(Object request, List<Selector> tests)
      throws ReflectiveOperationException {
    Set<Object> missing = new HashSet<>();
    for (Selector test : tests) {
      if (!test.members.isEmpty() && test.id.contains("/[engine:")) {
        missing.add(test.id);
      }
    }
    if (missing.isEmpty()) {
      return true;
    }
    Object plan = Reflect.call(LAUNCHER, launcher, "discover", request);
    for (Object root : (Collection<?>) Reflect.call(PACKAGE + "TestPlan", plan, "getRoots")) {
      Object found = Reflect.call(PACKAGE + "TestPlan", plan, "getDescendants", root);
      for (Object identifier : (Collection<?>) found) {
        missing.remove(Reflect.get(identifier, "getUniqueId"));
      }
    }
    return missing.isEmpty();
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, loader);
  }
}
