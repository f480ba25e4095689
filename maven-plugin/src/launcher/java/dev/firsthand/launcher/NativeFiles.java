package dev.firsthand.launcher;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32;

/** Takes the command line and the agent out of the plugin's jar. */
final class NativeFiles {
  private NativeFiles() {}

  /** Returns a folder below {@code parent} that holds both files for {@code jvm}. */
  static Path unpack(Jvm jvm, Path parent) throws FirsthandException {
    try {
      byte[] cli = packed(jvm, jvm.cliName());
      byte[] agent = packed(jvm, jvm.agentName());
      // Named for its contents, so that a library that some JVM has loaded is never replaced.
      CRC32 checksum = new CRC32();
      checksum.update(cli);
      checksum.update(agent);
      Path folder = parent.resolve(jvm.platform() + "-" + Long.toHexString(checksum.getValue()));
      Files.createDirectories(folder);
      place(cli, folder.resolve(jvm.cliName()));
      place(agent, folder.resolve(jvm.agentName()));
      return folder;
    } catch (IOException e) {
      throw new FirsthandException("cannot unpack the native files into " + parent, e);
    }
  }

  private static byte[] packed(Jvm jvm, String name) throws IOException, FirsthandException {
    String resource = "/dev/firsthand/natives/" + jvm.platform() + "/" + name;
    try (InputStream stream = NativeFiles.class.getResourceAsStream(resource)) {
      if (stream == null) {
        throw new FirsthandException(
            "this plugin has no native files for "
                + jvm.platform()
                + "; build them with `cargo build --release` and set firsthand.natives to the"
                + " folder that holds them");
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[1 << 16];
      for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
        bytes.write(buffer, 0, count);
      }
      return bytes.toByteArray();
    }
  }

  /** Another build may do the same at this moment; neither ever sees half a file. */
  private static void place(byte[] contents, Path file) throws IOException {
    if (holds(file, contents)) {
      return;
    }
    Path partial = file.resolveSibling(UUID.randomUUID() + ".partial");
    try {
      Files.write(partial, contents);
      partial.toFile().setExecutable(true, false);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Windows does not replace a file in use, which it is if the other build was quicker.
      if (!holds(file, contents)) {
        throw e;
      }
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** A build folder that came out of a CI cache may have lost its permissions. */
  private static boolean holds(Path file, byte[] contents) throws IOException {
    return Files.isExecutable(file) && Arrays.equals(Files.readAllBytes(file), contents);
  }
}
