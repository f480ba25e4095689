package dev.firsthand.launcher;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Reads which JVMs the hits in an {@code .exec} file come from. Merging files keeps that. */
final class ExecSessions {
  private static final int HEADER = 0x01;
  private static final int SESSION = 0x10;
  private static final int CLASS = 0x11;

  private ExecSessions() {}

  /**
   * The start of each session, by a key that is the same in every copy. Reads as far as it can:
   * naming the fault of a broken file is left to the command line.
   */
  static Map<String, Long> of(Path file) {
    Map<String, Long> starts = new HashMap<>();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      while (true) {
        int block = in.read();
        if (block == HEADER) {
          in.readInt(); // The magic number and the version.
        } else if (block == SESSION) {
          String id = in.readUTF();
          long start = in.readLong();
          starts.put(id + " " + start + " " + in.readLong(), start);
        } else if (block == CLASS) {
          skipClass(in);
        } else {
          return starts;
        }
      }
    } catch (IOException e) {
      return starts;
    }
  }

  private static void skipClass(DataInputStream in) throws IOException {
    in.readLong();
    in.readUTF();
    long probes = 0;
    for (int shift = 0, next = 0x80; next >= 0x80 && shift < Integer.SIZE; shift += 7) {
      next = in.readUnsignedByte();
      probes |= (next & 0x7FL) << shift;
    }
    in.skipBytes((int) Math.min((probes + 7) / 8, Integer.MAX_VALUE));
  }
}
