package dev.firsthand.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A folder of run files: a run of the data folder, or the copy that is a test task's output. */
final class RunFiles {
  private static final String FAULT = "fault.txt";

  private final Path folder;

  RunFiles(Path folder) {
    this.folder = folder;
  }

  boolean isEmpty() {
    return files().isEmpty();
  }

  /** A run file is named for its process and the moment that it started. */
  boolean holdsTheSameAs(RunFiles other) {
    return signature().equals(other.signature());
  }

  void copyTo(RunFiles target) throws FirsthandException {
    try {
      Files.createDirectories(target.folder);
      for (File file : files()) {
        Path copy = target.folder.resolve(file.getName());
        Files.copy(file.toPath(), copy, StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw new FirsthandException("cannot copy the recording to " + target.folder, e);
    }
  }

  /** What stays behind is found out when the recording is kept. */
  void clear() {
    files().forEach(File::delete);
    folder.resolve(FAULT).toFile().delete();
  }

  /** Keeps a later build from taking this output for that of a task without tests. */
  void noteFault(String reason) throws IOException {
    Files.write(Files.createDirectories(folder).resolve(FAULT), reason.getBytes(UTF_8));
  }

  /** What was noted, or null. */
  String fault() {
    Path note = folder.resolve(FAULT);
    try {
      return Files.exists(note) ? new String(Files.readAllBytes(note), UTF_8) : null;
    } catch (IOException e) {
      return "cannot read " + note + ": " + e;
    }
  }

  private List<String> signature() {
    return files().stream()
        .map(file -> file.getName() + " " + file.length())
        .sorted()
        .collect(Collectors.toList());
  }

  private List<File> files() {
    File[] files = folder.toFile().listFiles((parent, name) -> name.endsWith(".fhrun"));
    return Arrays.asList(files == null ? new File[0] : files);
  }
}
