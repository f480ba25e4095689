package dev.firsthand.worker;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A test JVM's line to Firsthand. The JVM ends, with all that it started, when Firsthand does. */
public final class Session {
  private final BlockingQueue<List<String>> requests = new LinkedBlockingQueue<>();
  private final OutputStream answers = new FileOutputStream(FileDescriptor.out);

  /** From now on the tests read nothing from standard input, and what they print is dropped. */
  public Session() {
    Requests incoming = new Requests();
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(new PrintStream(new Nowhere()));
    System.setErr(new PrintStream(new Nowhere()));
    BlockingQueue<List<String>> queue = requests;
    daemon("firsthand lifeline", () -> listen(incoming, queue));
  }

  /** Waits for the next request. */
  public List<String> next() {
    while (true) {
      try {
        return requests.take();
      } catch (InterruptedException e) {
        // A test's interruption is not meant for us.
      }
    }
  }

  /** Sends maps, lists, texts, numbers and truth values. The mark tells it from other output. */
  public synchronized void answer(Object value) {
    try {
      answers.write(("\n\1" + Json.of(value) + "\n").getBytes(StandardCharsets.US_ASCII));
    } catch (IOException e) {
      die();
    }
  }

  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Standard input ends when Firsthand does, even if it is killed. */
  private static void listen(Requests incoming, BlockingQueue<List<String>> queue) {
    try {
      for (List<String> request = incoming.next(); request != null; request = incoming.next()) {
        queue.add(request);
      }
    } finally {
      die();
    }
  }

  private static void die() {
    try {
      String pid = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
      // Firsthand has made this JVM the leader of a process group of its own.
      List<String> kill =
          File.separatorChar == '/'
              ? Arrays.asList("/bin/sh", "-c", "kill -s KILL -- -" + pid)
              : Arrays.asList("taskkill", "/T", "/F", "/PID", pid);
      new ProcessBuilder(kill).start().waitFor();
    } catch (IOException | InterruptedException e) {
      // At least this JVM ends.
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static final class Nowhere extends OutputStream {
    @Override
    public void write(int value) {}

    @Override
    public void write(byte[] bytes, int start, int length) {}
  }
}
