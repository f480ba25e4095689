package dev.firsthand.worker;

import dev.firsthand.guard.Guard;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The line to Firsthand: one JSON object on each line of standard input and output. The JVM ends,
 * with all that it started, when Firsthand does.
 */
final class Channel {
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);

  /** Starts each of our lines. The JVM, native code and other processes also write there. */
  private final String mark;

  /** From now on the tests read nothing from standard input, and what they print is dropped. */
  Channel(String mark) {
    this.mark = mark;
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(new PrintStream(new NullOutputStream()));
    System.setErr(new PrintStream(new NullOutputStream()));
    Thread listener = new Thread(this::listen, "firsthand channel");
    listener.setDaemon(true);
    listener.start();
  }

  /** Waits for the next message. */
  Message next() {
    while (true) {
      try {
        return JsonReader.read(requests.take());
      } catch (InterruptedException e) {
        // A test's interruption is not meant for us.
      }
    }
  }

  void send(String kind, Object content) {
    String line = "\n" + mark + Json.of(Json.object(kind, content)) + "\n";
    byte[] bytes = line.getBytes(StandardCharsets.US_ASCII);
    try {
      synchronized (out) {
        out.write(bytes);
      }
    } catch (IOException e) {
      endProcessGroup();
    }
  }

  /** Standard input ends when Firsthand does, even if it is killed. */
  private void listen() {
    FileInputStream in = new FileInputStream(FileDescriptor.in);
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8), 1 << 16)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        requests.add(line);
      }
    } catch (IOException e) {
      // It has ended all the same.
    } finally {
      endProcessGroup();
    }
  }

  private static void endProcessGroup() {
    Guard.exempt();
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

  private static final class NullOutputStream extends OutputStream {
    @Override
    public void write(int value) {}

    @Override
    public void write(byte[] bytes, int start, int length) {}
  }
}
