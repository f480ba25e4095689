package dev.firsthand.worker;

import dev.firsthand.guard.Access;
import dev.firsthand.guard.Guard;
import dev.firsthand.guard.Places;
import dev.firsthand.guard.Refusal;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The guard's part of the messages. Firsthand is told of originals, not of their copies. */
public final class Footprints {
  /** The folder in which each copy lies under the path of its original. */
  private static String mirror;

  private Footprints() {}

  static Places places(Message places) {
    mirror = places.texts("scratch").get(0);
    return new Places(
        places.texts("scratch"),
        places.texts("checkout"),
        places.texts("not_data"),
        places.table("copies"));
  }

  static Set<Access> read(List<Message> accesses) {
    Set<Access> all = new HashSet<>();
    for (Message access : accesses) {
      all.add(new Access(Access.Kind.named(access.text("kind")), access.text("target")));
    }
    return all;
  }

  public static Object write(Collection<Access> accesses, long bytes) {
    List<Object> written = new ArrayList<>();
    for (Access access : accesses) {
      boolean isRead = access.kind.compareTo(Access.Kind.READ) <= 0;
      String target = isRead ? original(access.target) : access.target;
      written.add(
          Json.object(
              "kind", access.kind.keyword(), "target", target, "pattern", access.pattern()));
    }
    return Json.object("accesses", written, "bytes", bytes);
  }

  /** Null for null. */
  public static Object write(Refusal refusal) {
    if (refusal == null) {
      return null;
    }
    return Json.object(
        "what", refusal.what, "target", refusal.target, "is_in_checkout", refusal.isInCheckout);
  }

  private static String original(String path) {
    boolean wasExempt = Guard.exempt();
    try {
      path = Paths.get(path).normalize().toString();
    } catch (InvalidPathException e) {
      // It stays as the test wrote it.
    } finally {
      Guard.endExemption(wasExempt);
    }
    if (!path.startsWith(mirror + File.separator)) {
      return path;
    }
    String rest = path.substring(mirror.length());
    // A drive is a folder of the mirror.
    return File.separatorChar == '/' ? rest : rest.charAt(1) + ":" + rest.substring(2);
  }
}
