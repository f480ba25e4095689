package dev.firsthand.guard;

import dev.firsthand.worker.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/** Copies those class files of this JDK that it has, into numbered files. */
public final class Copy {
  private Copy() {}

  /** Is sent a folder, and then internal names. */
  public static void main(String[] arguments) throws IOException {
    Session session = new Session();
    String folder = session.next().get(0);
    List<String> names = session.next();
    for (int at = 0; at < names.size(); at++) {
      try (InputStream in = ClassLoader.getSystemResourceAsStream(names.get(at) + ".class")) {
        if (in != null) {
          Files.copy(in, Paths.get(folder, Integer.toString(at)));
        }
      }
    }
    session.answer(true);
    session.next();
  }
}
