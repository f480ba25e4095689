package dev.firsthand.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a program printed, and how it ended. */
final class Output {
  private static final Pattern TEXT_FILE_BUSY = Pattern.compile("error[=:] ?26\\b");

  /** {@code progress_log.rs} is the other side. */
  private static final String PROGRESS_MARK = "progress: ";

  private static final int SECONDS_TO_CLEAN_UP = 10;
  private static final int MILLIS_BETWEEN_LOOKS = 200;

  final int exitCode;
  final List<String> out;
  final List<String> err;

  private Output(int exitCode, List<String> out, List<String> err) {
    this.exitCode = exitCode;
    this.out = out;
    this.err = err;
  }

  static Output of(ProcessBuilder program, String input) throws FirsthandException {
    return of(program, input, line -> {});
  }

  /**
   * The program's standard input stays open after {@code input}, for as long as we wait for it. The
   * system closes it when this JVM ends, even by {@code kill -9}.
   *
   * @param onProgress is told on this thread, by which build tools know whose line it is
   */
  static Output of(ProcessBuilder program, String input, Consumer<String> onProgress)
      throws FirsthandException {
    Queue<String> progress = new ConcurrentLinkedQueue<>();
    Process process = null;
    ShutdownDelay delay = null;
    try {
      process = start(program);
      Process started = process;
      delay = new ShutdownDelay(() -> stop(started));
      // Reading a pipe cannot be interrupted, and a build that is cancelled must end the program.
      FutureTask<List<String>> out = reading(process.getInputStream(), progress);
      FutureTask<List<String>> err = reading(process.getErrorStream(), progress);
      send(process, input);
      while (!process.waitFor(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS)) {
        while (!progress.isEmpty()) {
          onProgress.accept(progress.remove());
        }
      }
      return new Output(process.exitValue(), out.get(), err.get());
    } catch (IOException | ExecutionException e) {
      throw new FirsthandException("cannot run " + program.command().get(0), e);
    } catch (InterruptedException e) {
      stop(process);
      Thread.currentThread().interrupt();
      throw new FirsthandException("stopped waiting for " + program.command().get(0), e);
    } finally {
      if (delay != null) {
        delay.close();
      }
      if (process != null) {
        process.destroy();
      }
    }
  }

  private static void send(Process process, String input) {
    try {
      process.getOutputStream().write(input.getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // The program has ended early, and its exit code and output say why.
    }
  }

  /** Lets the program end its workers and write its reports. {@code destroy} may leave no time. */
  private static void stop(Process process) {
    if (process == null) {
      return;
    }
    try {
      process.getOutputStream().close();
      process.waitFor(SECONDS_TO_CLEAN_UP, TimeUnit.SECONDS);
    } catch (IOException | InterruptedException e) {
      // It is destroyed next.
    }
  }

  private static FutureTask<List<String>> reading(InputStream stream, Queue<String> progress) {
    FutureTask<List<String>> task = new FutureTask<>(() -> read(stream, progress));
    new Thread(task, "firsthand-output").start();
    return task;
  }

  private static List<String> read(InputStream stream, Queue<String> progress) throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8));
    List<String> lines = new ArrayList<>();
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      if (line.startsWith(PROGRESS_MARK)) {
        progress.add(line.substring(PROGRESS_MARK.length()));
      } else {
        lines.add(line);
      }
    }
    return lines;
  }

  /**
   * Linux refuses to run a file that is open for writing. One that was just unpacked can be, for a
   * moment: in a child that another thread has forked and that has not started its program yet.
   */
  private static Process start(ProcessBuilder program) throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return program.start();
      } catch (IOException e) {
        if (attempt == 20 || !TEXT_FILE_BUSY.matcher(String.valueOf(e.getMessage())).find()) {
          throw e;
        }
        Thread.sleep(50);
      }
    }
  }

  /** Everything printed, as one line for a message. */
  String summary() {
    List<String> all = new ArrayList<>(err);
    all.addAll(out);
    String text =
        all.stream()
            .map(line -> line.replaceFirst("^firsthand: error: ", "").trim())
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining(" "));
    return text.isEmpty() ? "exit code " + exitCode : text;
  }
}
