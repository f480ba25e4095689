package dev.firsthand.mutate;

import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Session;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A worker that holds worlds and runs tests in them. {@code host.rs} describes its requests. */
public final class Host {
  private static final int MAX_THREADS = 200;
  private static final long MAX_CLASS_BYTES = 256 << 20;

  private final Session session = new Session();
  private final Settings pristine = new Settings();
  private final Map<String, World> worlds = new HashMap<>();
  private final List<Selector> selectors = Selector.read(session.next());
  private final Bundle bundle;
  private int opened;

  private Host() throws IOException {
    List<String> jar = session.next();
    bundle = jar.isEmpty() ? null : new Bundle(jar.get(0), jar.subList(1, jar.size()));
  }

  public static void main(String[] arguments) throws IOException {
    Host host = new Host();
    host.session.answer(true);
    try {
      while (true) {
        host.serve(host.session.next());
      }
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve(List<String> request) {
    World world = worlds.get(request.get(1));
    boolean isNew = world == null || request.get(2).equals("anew");
    if (isNew) {
      if (world != null) {
        world.close();
      }
      world = new World(bundle, pristine);
      worlds.put(request.get(1), world);
    }
    int threads = Thread.activeCount();
    Watched work = parse(request.get(0), world, request.subList(3, request.size()));
    Future<Map<String, Object>> future = world.start(work);
    Map<String, Object> result = await(future, work, world);
    boolean isStuck = !future.isDone();
    // Only the warm world goes on to serve other mutants.
    if (work.isClean() || !request.get(1).equals("warm")) {
      world.settings = new Settings();
    }
    Map<String, Object> answer = new HashMap<>();
    answer.put("result", work.answer(result));
    boolean hasStrays = !work.isClean() && Thread.activeCount() > threads + (isNew ? 1 : 0);
    answer.put("spent", isStuck || (hasStrays && areStraysBusy()) || (isNew && isFull()));
    session.answer(answer);
  }

  private Watched parse(String kind, World world, List<String> arguments) {
    long[] numbers = arguments.stream().mapToLong(Long::parseLong).toArray();
    List<Selector> tests = new ArrayList<>();
    if (kind.equals("survey")) {
      for (int at = 2; at < numbers.length; at++) {
        tests.add(selectors.get((int) numbers[at]));
      }
      return new Survey(world, tests, (int) numbers[0], numbers[1]);
    }
    if (kind.equals("statics")) {
      return new Inspection(world, numbers[0]);
    }
    Map<Selector, long[]> limits = new HashMap<>();
    for (int at = 1; at < numbers.length; at += 3) {
      Selector test = selectors.get((int) numbers[at]);
      tests.add(test);
      limits.put(test, new long[] {numbers[at + 1], numbers[at + 2]});
    }
    return new Trial(world, (int) numbers[0], tests, limits);
  }

  /** Null if the work has no result. Once it is late it gets a moment to end. */
  private static Map<String, Object> await(
      Future<Map<String, Object>> future, Watched work, World world) {
    for (int warnings = 0; warnings < 30; ) {
      try {
        return future.get(work.isLate ? 10 : 50, TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        work.brokeDown(e.getCause());
        return null;
      } catch (TimeoutException | InterruptedException e) {
        if (work.isLate || System.nanoTime() - work.deadline > 0) {
          work.timeIsUp();
          Fuel.drain();
          world.thread.interrupt();
          warnings++;
        }
      }
    }
    return null;
  }

  /** Threads that a mutant left running would use up the steps and the time of the next. */
  private static boolean areStraysBusy() {
    java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
    long before = Fuel.used();
    java.util.concurrent.locks.LockSupport.parkNanos(15_000_000);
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

  private static final class Inspection extends Watched {
    private final World world;

    Inspection(World world, long millis) {
      this.world = world;
      allow(millis);
    }

    @Override
    public Map<String, Object> call() {
      return Statics.of(world);
    }
  }
}
