package dev.firsthand.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a data folder to one module, since each would delete the runs of the other. */
final class Owner {
  /** Holds the module's folder, relative to the data folder so that the two can move together. */
  private static final String FILE = "module.txt";

  private Owner() {}

  /** Throws if the folder belongs to another module that still exists. */
  static synchronized void check(Path data, Path module) throws FirsthandException {
    Path file = data.resolve(FILE);
    if (!Files.exists(file)) {
      return;
    }
    try {
      String stored = new String(Files.readAllBytes(file), UTF_8).trim();
      Path owner = data.resolve(stored).normalize();
      if (!stored.isEmpty() && Files.isDirectory(owner) && !Files.isSameFile(owner, module)) {
        throw new FirsthandException(
            data
                + " holds the data of the module in "
                + owner
                + "; give each module its own outputDirectory, or delete that folder");
      }
    } catch (IOException e) {
      throw new FirsthandException("cannot read " + file + "; delete it", e);
    }
  }

  /** Synchronized, as modules may be built in parallel. */
  static synchronized void claim(Path data, Path module) throws FirsthandException {
    check(data, module);
    // With slashes, so that the folder can be read on another system.
    String stored = Folders.relative(module, data).toString().replace(File.separatorChar, '/');
    try {
      Files.write(Files.createDirectories(data).resolve(FILE), (stored + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new FirsthandException("cannot write " + data.resolve(FILE), e);
    }
  }
}
