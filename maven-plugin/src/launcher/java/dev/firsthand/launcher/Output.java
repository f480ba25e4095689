package dev.firsthand.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;

/** What a program printed, and how it ended. */
public final class Output {
  public final int exitCode;
  public final List<String> out;
  public final List<String> err;

  private Output(int exitCode, List<String> out, List<String> err) {
    this.exitCode = exitCode;
    this.out = out;
    this.err = err;
  }

  /** Runs a program to its end. */
  static Output of(ProcessBuilder program) throws FirsthandException {
    Process process = null;
    try {
      process = program.start();
      process.getOutputStream().close();
      InputStream errors = process.getErrorStream();
      FutureTask<List<String>> err = new FutureTask<>(() -> lines(errors));
      new Thread(err, "firsthand-stderr").start();
      List<String> out = lines(process.getInputStream());
      return new Output(process.waitFor(), out, err.get());
    } catch (IOException | ExecutionException e) {
      throw new FirsthandException("cannot run " + program.command().get(0), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FirsthandException("stopped waiting for " + program.command().get(0), e);
    } finally {
      if (process != null) {
        process.destroy();
      }
    }
  }

  /** Everything printed, as one line for a message. */
  public String summary() {
    List<String> all = new ArrayList<>(err);
    all.addAll(out);
    String text =
        all.stream()
            .map(line -> line.replaceFirst("^firsthand: error: ", "").trim())
            .filter(line -> !line.isEmpty())
            .collect(Collectors.joining(" "));
    return text.isEmpty() ? "exit code " + exitCode : text;
  }

  private static List<String> lines(InputStream stream) throws IOException {
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
      List<String> lines = new ArrayList<>();
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        lines.add(line);
      }
      return lines;
    }
  }
}
