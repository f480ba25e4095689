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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Holds worlds and runs tests in them. {@code host.rs} describes its requests. */
public final class Host implements Service {
  private static final int MAX_THREADS = 200;
  private static final long MAX_CLASS_BYTES = 256 << 20;

  /** A heap that a mutant has blown up by this much is not given back to the system. */
  private static final long MAX_HEAP_GROWTH = 768 << 20;

  /** Late work gets this long to end. */
  private static final long GRACE_MILLIS = 300;

  private final Settings pristine = new Settings();
  private final Map<String, World> worlds = new HashMap<>();
  private final List<Selector> selectors;
  private final Bundle bundle;
  private volatile Watched work;
  private int opened;

  public Host(Message setup) throws IOException {
    selectors = Selector.read(setup.messages("selectors"));
    bundle = setup.has("jar") ? new Bundle(setup.text("jar"), setup.texts("initialised")) : null;
  }

  @Override
  public Object serve(Message request) {
    Message place = request.message("world");
    String name = place.text("name");
    World world = worlds.get(name);
    if (world == null && place.flag("must_exist")) {
      return Json.object("is_world_lost", true);
    }
    boolean isNew = world == null || place.flag("is_new");
    if (isNew) {
      if (world != null) {
        world.close();
      }
      world = new World(bundle, pristine);
      worlds.put(name, world);
    }
    int threads = Thread.activeCount();
    long heap = Runtime.getRuntime().totalMemory();
    work = workFor(request, world);
    Object result = await(world.start(work, GRACE_MILLIS));
    boolean isLate = Watchdog.stop();
    boolean isClean = !isLate && work.isClean();
    // Only the warm world goes on to serve other mutants.
    if (isClean || !name.equals("warm")) {
      world.settings = new Settings();
    }
    boolean hasStrays = !isClean && Thread.activeCount() > threads + (isNew ? 1 : 0);
    boolean isBloated = !isClean && Runtime.getRuntime().totalMemory() - heap > MAX_HEAP_GROWTH;
    if ((hasStrays && areStraysBusy()) || isBloated || (isNew && isFull())) {
      Worker.spend();
    }
    return answer(isLate ? null : result);
  }

  @Override
  public void late() {
    work.timeIsUp();
    Fuel.drain();
  }

  @Override
  public Object unfinished() {
    return work == null ? null : answer(null);
  }

  private Object answer(Object result) {
    return Json.object("is_world_lost", false, "result", work.answer(result));
  }

  private Watched workFor(Message request, World world) {
    switch (request.text("job")) {
      case "survey":
        List<Selector> tests = new ArrayList<>();
        request.numbers("tests").forEach(number -> tests.add(selectors.get(number.intValue())));
        return new Survey(world, tests, request.integer("passes"), request.number("millis"));
      case "trial":
        return new Trial(world, request.integer("mutant"), request.messages("tests"), selectors);
      case "statics":
        return new Inspection(world, request.number("millis"));
      default:
        throw new IllegalArgumentException(request.text("job"));
    }
  }

  /** Null if the work has no result. Work that never ends is the watchdog's business. */
  private Object await(Future<Object> future) {
    while (true) {
      try {
        return future.get();
      } catch (ExecutionException e) {
        work.brokeDown(e.getCause());
        return null;
      } catch (InterruptedException e) {
        // A test's interruption is not meant for us.
      }
    }
  }

  /** Threads that a mutant left running would use up the steps and the time of the next. */
  private static boolean areStraysBusy() {
    LockSupport.parkNanos(5_000_000);
    long before = Fuel.used();
    LockSupport.parkNanos(15_000_000);
    return Fuel.used() != before;
  }

  /** Old worlds stay in memory if a library or a thread holds on to them. */
  private boolean isFull() {
    if (++opened % 16 != 0) {
      return false;
    }
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace") && pool.getUsage().getUsed() > MAX_CLASS_BYTES) {
        return true;
      }
    }
    return Thread.activeCount() > MAX_THREADS;
  }

  private static final class Inspection implements Watched {
    private final World world;
    private final long millis;

    Inspection(World world, long millis) {
      this.world = world;
      this.millis = millis;
    }

    @Override
    public long firstMillis() {
      return millis;
    }

    @Override
    public Object call() {
      return Statics.of(world);
    }
  }
}
