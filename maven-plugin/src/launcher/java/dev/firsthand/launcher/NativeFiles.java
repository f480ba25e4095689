package dev.firsthand.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.jar.JarFile;
import java.util.zip.CRC32;

/** Takes the command line and the agent out of the plugin's jar. */
final class NativeFiles {
  private NativeFiles() {}

  /** Returns a folder below {@code parent} that holds both files for {@code jvm}. */
  static Path unpack(Jvm jvm, Path parent) throws FirsthandException {
    try {
      Packed cli = new Packed(jvm, jvm.cliName());
      Packed agent = new Packed(jvm, jvm.agentName());
      // Named for its contents, so that a library that some JVM has loaded is never replaced.
      String contents = Long.toHexString(cli.checksum << Integer.SIZE | agent.checksum);
      Path folder = Files.createDirectories(parent.resolve(jvm.platform() + "-" + contents));
      cli.place(folder.resolve(jvm.cliName()));
      agent.place(folder.resolve(jvm.agentName()));
      return folder;
    } catch (IOException e) {
      throw new FirsthandException("cannot unpack the native files into " + parent, e);
    }
  }

  private static long checksumOf(InputStream source) throws IOException {
    try (InputStream stream = source) {
      CRC32 checksum = new CRC32();
      byte[] buffer = new byte[1 << 16];
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        checksum.update(buffer, 0, count);
      }
      return checksum.getValue();
    }
  }

  private static final class Packed {
    private final String resource;
    private final long checksum;

    Packed(Jvm jvm, String name) throws IOException, FirsthandException {
      resource = "/dev/firsthand/natives/" + jvm.platform() + "/" + name;
      URL url = NativeFiles.class.getResource(resource);
      if (url == null) {
        throw new FirsthandException(
            "this plugin has no native files for "
                + jvm.platform()
                + "; build them with `cargo build --release` and set firsthand.natives to the"
                + " folder that holds them");
      }
      URLConnection connection = url.openConnection();
      // A daemon would keep the jar open, and not see that it is replaced.
      connection.setUseCaches(false);
      if (connection instanceof JarURLConnection) {
        // The jar's index has it, so a build that finds the files in place inflates nothing.
        JarURLConnection entry = (JarURLConnection) connection;
        try (JarFile jar = entry.getJarFile()) {
          checksum = jar.getEntry(entry.getEntryName()).getCrc();
        }
      } else {
        checksum = checksumOf(connection.getInputStream());
      }
    }

    /** Another build may do the same at this moment; neither ever sees half a file. */
    void place(Path file) throws IOException {
      if (isIn(file)) {
        return;
      }
      Path partial = file.resolveSibling(UUID.randomUUID() + ".partial");
      try (InputStream contents = NativeFiles.class.getResourceAsStream(resource)) {
        Files.copy(contents, partial);
        partial.toFile().setExecutable(true, false);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        // Windows does not replace a file in use, which it is if the other build was quicker.
        if (!isIn(file)) {
          throw e;
        }
      } finally {
        Files.deleteIfExists(partial);
      }
    }

    /** A build folder that came out of a CI cache may have lost its permissions. */
    private boolean isIn(Path file) throws IOException {
      return Files.isExecutable(file) && checksumOf(Files.newInputStream(file)) == checksum;
    }
  }
}
