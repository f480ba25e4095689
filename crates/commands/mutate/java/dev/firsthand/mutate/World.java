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
 * The project's classes loaded anew, with a thread and the JDK's settings of their own: as near to
 * a fresh JVM as can be had in milliseconds. Libraries are shared, except for those of {@link
 * Bundle#findInFramework}.
 */
public final class World extends ClassLoader {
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

  /** The world whose turn it is. */
  private static volatile World current;

  private final Bundle bundle;
  private final Set<Class<?>> defined = ConcurrentHashMap.newKeySet();
  private final Set<String> initialised = ConcurrentHashMap.newKeySet();
  private final ExecutorService executor = Executors.newSingleThreadExecutor(this::newThread);
  final Rerun rerun;
  Settings settings;

  /** Without a bundle it is the JVM's own class path, and its tests take no shortcuts. */
  World(Bundle bundle, Settings settings) {
    super(getSystemClassLoader());
    this.bundle = bundle;
    this.settings = settings;
    rerun = bundle == null ? new Rerun(getParent(), false) : new Rerun(this, true);
  }

  /** Called by each static initialiser. */
  public static void initialises(String name) {
    World world = current;
    if (world != null) {
      world.initialised.add(name);
    }
  }

  Future<Object> start(Watched work, long graceMillis) {
    current = this;
    settings.install();
    return executor.submit(
        () -> {
          Watchdog.start(Thread.currentThread(), work.firstMillis(), graceMillis);
          return work.call();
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
      if (!isKnown && bundle != null && bundle.find(name) == null) {
        return true;
      }
    }
    return false;
  }

  private boolean isInitialised(Class<?> type) {
    return type == null
        || (initialised.contains(type.getName()) || !bundle.hasInitialiser(type.getName()))
            && isInitialised(type.getSuperclass());
  }

  private Thread newThread(Runnable work) {
    return new Thread(work, "main");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Bundle.Entry own = bundle == null ? null : bundle.find(name);
    Bundle.Entry entry = own != null || bundle == null ? own : bundle.findInFramework(name);
    if (entry == null) {
      return getParent().loadClass(name);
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
    String within = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
    if (!within.isEmpty() && getPackage(within) == null) {
      definePackage(within, null, null, null, null, null, null, null);
    }
  }
}
