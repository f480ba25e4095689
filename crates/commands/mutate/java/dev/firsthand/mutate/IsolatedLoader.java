package dev.firsthand.mutate;

import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Watchdog;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The project's classes loaded anew, with a thread and {@link JvmDefaults} of their own: as near to
 * a fresh JVM as can be had in milliseconds. Libraries are shared, except for those of {@link
 * SchemataJar#findInFramework}.
 */
public final class IsolatedLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  /** These do not keep the project's objects from one test for the next. */
  private static final List<String> KEEP_NOTHING =
      Arrays.asList(
          "java.",
          "jdk.",
          "sun.",
          "com.sun.",
          "kotlin.",
          "kotlinx.coroutines.",
          "io.kotest.",
          "junit.",
          "org.junit.",
          "org.testng.",
          "dev.firsthand.");

  /** The loader whose turn it is. */
  private static volatile IsolatedLoader current;

  private final SchemataJar jar;
  private final Set<Class<?>> defined = ConcurrentHashMap.newKeySet();
  private final Set<String> initialised = ConcurrentHashMap.newKeySet();
  private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);
  volatile Thread thread;
  final Rerun rerun;
  JvmDefaults defaults;

  /** Without a jar it is the JVM's own class path, and its tests take no shortcuts. */
  IsolatedLoader(SchemataJar jar, JvmDefaults defaults) {
    super(getSystemClassLoader());
    this.jar = jar;
    this.defaults = defaults;
    rerun = jar == null ? new Rerun(getParent(), false) : new Rerun(this, true);
  }

  /** Called by each static initialiser. */
  public static void onInitialise(String name) {
    IsolatedLoader loader = current;
    if (loader != null) {
      loader.initialised.add(name);
    }
  }

  Future<Object> start(Job job, long graceMillis) {
    current = this;
    defaults.install();
    return executor.submit(
        () -> {
          Watchdog.start(Thread.currentThread(), job.initialTimeoutMillis(), graceMillis);
          return job.call();
        });
  }

  void close() {
    executor.shutdown();
  }

  /** Those whose static fields can be read without running anything. */
  Collection<Class<?>> initialisedClasses() {
    Set<Class<?>> classes = new HashSet<>(defined);
    classes.removeIf(type -> !isInitialised(type));
    return classes;
  }

  /** Whether a library other than a test framework is on this thread's stack. */
  boolean isCalledByLibrary() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String name = frame.getClassName();
      boolean isKnown = KEEP_NOTHING.stream().anyMatch(name::startsWith) || name.contains("/");
      if (!isKnown && jar != null && jar.find(name) == null) {
        return true;
      }
    }
    return false;
  }

  private boolean isInitialised(Class<?> type) {
    if (type == null) {
      return true;
    }
    boolean isPending = jar.hasInitialiser(type.getName()) && !initialised.contains(type.getName());
    return !isPending && isInitialised(type.getSuperclass());
  }

  private Thread newThread(Runnable work) {
    thread = new Thread(work, "main");
    return thread;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (jar == null) {
      return getParent().loadClass(name);
    }
    SchemataJar.Entry own = jar.find(name);
    SchemataJar.Entry entry = own != null ? own : jar.findInFramework(name);
    if (entry == null) {
      // A library may have defined it here, as Hibernate does its proxies, and cannot do so twice.
      Class<?> generated = findLoadedClass(name);
      return generated != null ? generated : getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> type = findLoadedClass(name);
      if (type == null) {
        definePackageOf(name);
        type = defineClass(name, entry.bytes, 0, entry.bytes.length, entry.domain);
        if (own != null) {
          defined.add(type);
        }
      }
      return type;
    }
  }

  /** Java 8 leaves this to the loader. */
  @SuppressWarnings("deprecation")
  private synchronized void definePackageOf(String name) {
    String packageName = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    if (!packageName.isEmpty() && getPackage(packageName) == null) {
      definePackage(packageName, null, null, null, null, null, null, null);
    }
  }
}
