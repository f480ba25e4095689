package dev.firsthand.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The runs in a data folder, as far as a build has to tidy them. */
public final class Runs {
  private static final String NOT_RECORDED = "not-recorded";

  private final Path folder;
  private final Path partial;

  public Runs(Path data) {
    folder = data.resolve("runs");
    partial = data.resolve("partial.txt");
  }

  public boolean isEmpty() {
    return names().length == 0;
  }

  public Path folderOf(String run) {
    return folder.resolve(run);
  }

  /** Whether any JVM has recorded into this run. */
  public boolean hasRecorded(String run) {
    String[] files = folder.resolve(run).toFile().list((parent, name) -> name.endsWith(".fhrun"));
    return files != null && files.length > 0;
  }

  /** {@code prepare} clears only the run that it is given. */
  public void forgetAll() throws FirsthandException {
    for (String run : names()) {
      forget(run);
    }
  }

  /** Empties a run so that reports count it as missing, until {@code prepare} succeeds for it. */
  public void expect(String run) throws FirsthandException {
    forgetPartial();
    forget(run);
    try {
      Files.createFile(Files.createDirectories(folder.resolve(run)).resolve(NOT_RECORDED));
    } catch (IOException e) {
      throw new FirsthandException("cannot create " + folder.resolve(run), e);
    }
  }

  /** Notes that some tests ran unrecorded, so that no later build checks the older runs instead. */
  public void notePartial(String reason) throws FirsthandException {
    try {
      Files.createDirectories(partial.getParent());
      Files.write(partial, reason.getBytes(UTF_8));
    } catch (IOException e) {
      throw new FirsthandException("cannot write " + partial, e);
    }
  }

  public void forgetPartial() {
    partial.toFile().delete();
  }

  /** What was noted since the last recording, or null. */
  public String whyPartial() throws FirsthandException {
    try {
      return Files.exists(partial) ? new String(Files.readAllBytes(partial), UTF_8) : null;
    } catch (IOException e) {
      throw new FirsthandException("cannot read " + partial, e);
    }
  }

  /** Removes a run, if it is there. */
  public void forget(String run) throws FirsthandException {
    if (!Files.exists(folder.resolve(run))) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder.resolve(run))) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toArray(Path[]::new)) {
        Files.delete(file);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new FirsthandException("cannot remove " + folder.resolve(run), e);
    }
  }

  /** Only what is recognisably a run, since the user chooses the data folder. */
  public String[] names() {
    String[] names = folder.toFile().list((parent, name) -> isRun(new File(parent, name)));
    return names == null ? new String[0] : names;
  }

  private static boolean isRun(File run) {
    return new File(run, "project.json").isFile() || new File(run, NOT_RECORDED).isFile();
  }
}
