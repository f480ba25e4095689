package dev.firsthand.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Stream;

/** What is in a project's folders. */
public final class Folders {
  private Folders() {}

  /** Whether a folder holds a class file or a source file. One that cannot be read may. */
  public static boolean holdsCode(Path folder) {
    if (!Files.isDirectory(folder)) {
      return false;
    }
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .anyMatch(name -> name.matches("[^-]*\\.(class|java|kt|groovy|scala)"));
    } catch (IOException | UncheckedIOException e) {
      return true;
    }
  }

  /** Whether one of {@code paths} leads to {@code folder}. */
  public static boolean isAmong(Path folder, Collection<Path> paths) {
    for (Path path : paths) {
      try {
        if (Files.isSameFile(path.normalize(), folder.normalize())) {
          return true;
        }
      } catch (IOException e) {
        // One of the two does not exist.
      }
    }
    return false;
  }

  /** The way from {@code base} to {@code path}, or on another drive the path itself. */
  public static Path relative(Path path, Path base) {
    boolean sameDrive = base.getRoot().equals(path.getRoot());
    return sameDrive ? base.normalize().relativize(path.normalize()) : path;
  }
}
