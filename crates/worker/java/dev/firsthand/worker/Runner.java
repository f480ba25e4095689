package dev.firsthand.worker;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Runs chosen tests in turn, and writes what happens to a file as lines of JSON. */
public final class Runner {
  private static OutputStream events;

  /** When the running test's time is up, by {@link System#nanoTime}; null between tests. */
  private static volatile Long deadline;

  private Runner() {}

  /** Is sent the events' file, the time for each test and a seed, and then the tests. */
  public static void main(String[] arguments) throws IOException {
    Requests requests = new Requests();
    List<String> settings = requests.next();
    List<String> tests = requests.next();
    events = new FileOutputStream(settings.get(0));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    daemon("firsthand lifeline", () -> dieWith(requests));
    daemon("firsthand timer", Runner::watchTime);
    // Identity hashes are a sequence that starts alike in every JVM.
    for (int skipped = Integer.parseInt(settings.get(2)); skipped > 0; skipped--) {
      System.identityHashCode(new Object());
    }
    for (int at = 0; at < tests.size(); at += 3) {
      tell("Started", null);
      deadline = System.nanoTime() + Long.parseLong(settings.get(1)) * 1_000_000;
      run(tests.get(at), tests.get(at + 1), tests.get(at + 2));
      Thread.interrupted();
    }
    System.exit(0);
  }

  private static void run(String framework, String className, String method) {
    Throwable failure = null;
    boolean ran = true;
    try {
      ran = Frameworks.run(framework, className, method);
    } catch (InvocationTargetException e) {
      failure = e.getCause();
    } catch (Throwable e) {
      failure = e;
    }
    deadline = null;
    if (failure != null) {
      tell("Failed", Observe.describe(failure));
    } else {
      tell(ran ? "Passed" : "Skipped", null);
    }
  }

  static synchronized void tell(String event, Object detail) {
    try {
      String line = Json.of(java.util.Collections.singletonMap(event, detail)) + "\n";
      events.write(line.getBytes(StandardCharsets.US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void watchTime() {
    while (true) {
      java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
      Long end = deadline;
      if (end != null && System.nanoTime() - end > 0) {
        // Holding the lock keeps the test from being heard of again.
        synchronized (Runner.class) {
          tell("TimedOut", null);
          System.exit(1);
        }
      }
    }
  }

  /** Standard input ends when Firsthand does, even if it is killed. */
  private static void dieWith(Requests requests) {
    requests.next();
    try {
      String pid = java.lang.management.ManagementFactory.getRuntimeMXBean().getName();
      // Firsthand has made this JVM the leader of a process group of its own.
      List<String> kill =
          File.separatorChar == '/'
              ? Arrays.asList("/bin/sh", "-c", "kill -s KILL -- -" + pid.split("@")[0])
              : Arrays.asList("taskkill", "/T", "/F", "/PID", pid.split("@")[0]);
      new ProcessBuilder(kill).start().waitFor();
    } catch (IOException | InterruptedException e) {
      // At least this JVM ends.
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static void daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
