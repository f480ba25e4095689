package dev.firsthand.mutate;

import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Service;
import dev.firsthand.worker.Watchdog;
import dev.firsthand.worker.Worker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Holds isolated loaders and runs tests in them. {@code protocol.rs} describes its requests. */
public final class TestRunner implements Service {
  private static final int MAX_THREADS = 200;
  private static final long MAX_CLASS_BYTES = 256 << 20;

  /** A heap that a mutant has blown up by this much is not given back to the system. */
  private static final long MAX_HEAP_GROWTH = 768 << 20;

  /** Late work gets this long to end. */
  private static final long GRACE_MILLIS = 300;

  private static final long LOOK_MILLIS = 20;

  private final JvmDefaults initialDefaults = new JvmDefaults();
  private final Map<String, IsolatedLoader> loaders = new HashMap<>();
  private final List<Selector> selectors;
  private final SchemataJar schemataJar;
  private volatile Job job;
  private int loadersOpened;

  public TestRunner(Message setup) throws IOException {
    selectors = Selector.read(setup.messages("selectors"));
    schemataJar =
        setup.has("schemata_jar")
            ? new SchemataJar(setup.text("schemata_jar"), setup.texts("with_initialiser"))
            : null;
  }

  @Override
  public Object serve(Message request) {
    String name = request.text("loader");
    if (request.flag("needs_same_loader") && !loaders.containsKey(name)) {
      return Json.object("is_loader_lost", true);
    }
    boolean isNew = request.flag("needs_new_loader") || !loaders.containsKey(name);
    IsolatedLoader loader = isNew ? replaceLoader(name) : loaders.get(name);
    // A new loader starts a thread of its own.
    int expectedThreads = Thread.activeCount() + (isNew ? 1 : 0);
    long heapBefore = Runtime.getRuntime().totalMemory();

    job = jobFor(request, loader);
    Future<Object> future = loader.start(job, GRACE_MILLIS);
    Object result = await(future, new CpuShortage(loader.thread));
    boolean isLate = Watchdog.stop();

    boolean isClean = !isLate && job.isClean();
    // Only the warm loader goes on to serve other mutants.
    if (isClean || !name.equals("warm")) {
      loader.defaults = new JvmDefaults();
    }
    if ((!isClean && isSpoilt(expectedThreads, heapBefore)) || (isNew && isFull())) {
      Worker.spend();
    }
    return answer(isLate ? null : result);
  }

  @Override
  public void late() {
    job.onTimeout();
    StepBudget.revoke();
  }

  @Override
  public Object unfinished() {
    return job == null ? null : answer(null);
  }

  private Object answer(Object result) {
    return Json.object("is_loader_lost", false, "report", job.report(result));
  }

  private IsolatedLoader replaceLoader(String name) {
    IsolatedLoader loader = new IsolatedLoader(schemataJar, initialDefaults);
    IsolatedLoader replaced = loaders.put(name, loader);
    if (replaced != null) {
      replaced.close();
    }
    return loader;
  }

  private Job jobFor(Message request, IsolatedLoader loader) {
    switch (request.text("job")) {
      case "baseline":
        return new BaselineJob(loader, request, selectors);
      case "mutant":
        return new MutantJob(loader, request, selectors);
      case "static_state":
        return new StaticStateJob(loader, request.number("timeout_millis"));
      default:
        throw new IllegalArgumentException(request.text("job"));
    }
  }

  /** Null if the job has no result. One that never ends is the watchdog's business. */
  private Object await(Future<Object> future, CpuShortage shortage) {
    while (true) {
      try {
        return future.get(LOOK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        shortage.look();
      } catch (ExecutionException e) {
        job.onCrash(e.getCause());
        return null;
      } catch (InterruptedException | OutOfMemoryError e) {
        // A test's interruption is not meant for us, and a heap that it has filled will fail it.
      }
    }
  }

  /** Whether a mutant has left the JVM unfit for the next. */
  private static boolean isSpoilt(int expectedThreads, long heapBefore) {
    boolean hasStrayThreads = Thread.activeCount() > expectedThreads;
    boolean isBloated = Runtime.getRuntime().totalMemory() - heapBefore > MAX_HEAP_GROWTH;
    return (hasStrayThreads && isCodeStillRunning()) || isBloated;
  }

  /** Threads that a mutant left running would use up the steps and the time of the next. */
  private static boolean isCodeStillRunning() {
    LockSupport.parkNanos(5_000_000);
    long before = StepBudget.used();
    LockSupport.parkNanos(15_000_000);
    return StepBudget.used() != before;
  }

  /** Old loaders stay in memory if a library or a thread holds on to them. */
  private boolean isFull() {
    if (++loadersOpened % 16 != 0) {
      return false;
    }
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace") && pool.getUsage().getUsed() > MAX_CLASS_BYTES) {
        return true;
      }
    }
    return Thread.activeCount() > MAX_THREADS;
  }

  private static final class StaticStateJob implements Job {
    private final IsolatedLoader loader;
    private final long timeoutMillis;

    StaticStateJob(IsolatedLoader loader, long timeoutMillis) {
      this.loader = loader;
      this.timeoutMillis = timeoutMillis;
    }

    @Override
    public long initialTimeoutMillis() {
      return timeoutMillis;
    }

    @Override
    public Object call() {
      return StaticState.of(loader);
    }
  }
}
