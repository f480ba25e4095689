package dev.firsthand.guard;

import dev.firsthand.guard.Access.Kind;
import dev.firsthand.guard.Policy.Mode;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Decides on each use of a file. */
final class FileRules {
  private static final List<String> DEVICES =
      Arrays.asList("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/urandom", "NUL", "nul");
  private static final int MAX_REMEMBERED = 100_000;

  private final Places places;
  private final Consumer<String> onLeftover;

  /** What this JVM has made. Reading it again is reading no data of the user's. */
  private final Set<String> createdInScratch = ConcurrentHashMap.newKeySet();

  private final Set<String> createdOutside = ConcurrentHashMap.newKeySet();

  /** Whether a file that was there before has been changed. Any new one may then be its backup. */
  private volatile boolean hasChangedOldFile;

  /** What changed code has made outside, and Firsthand removes when this JVM ends. */
  private final Set<String> leftovers = ConcurrentHashMap.newKeySet();

  FileRules(Places places, Consumer<String> onLeftover) {
    this.places = places;
    this.onLeftover = onLeftover;
  }

  void read(Kind kind, String given) {
    String path = places.absolute(given);
    if (places.isData(path) && !createdInScratch.contains(path)) {
      Policy.note(new Access(kind, path));
    }
  }

  /**
   * {@code CREATE} stands for a change that does nothing to a file that exists.
   *
   * @return the file that is about to be written, or null
   */
  Change change(Kind kind, String given, boolean followsLink) {
    if (DEVICES.contains(given) && (kind == Kind.WRITE || kind == Kind.APPEND) && followsLink) {
      return null;
    }
    String path;
    try {
      path = places.resolve(given, followsLink);
    } catch (IOException e) {
      if (given.indexOf('\0') >= 0 || places.isScratch(places.absolute(given))) {
        // The JDK cannot follow this path either, and will say so in its own way.
        return null;
      }
      throw Policy.refuse(new Refusal(kind.phrase, given, false));
    }
    boolean exists = Places.exists(path);
    boolean needsFile = kind == Kind.DELETE || kind == Kind.ATTRIBUTES;
    if (places.isScratch(path)) {
      Noticing.notice(kind.phrase);
      return needsFile ? null : inScratch(path, exists);
    }
    if (Policy.mode() == Mode.MADE_UP) {
      if (kind == Kind.CREATE && new File(path).isDirectory()) {
        return null;
      }
      throw Policy.refuse(new Refusal(kind.phrase, path, false));
    }
    if (exists ? kind == Kind.CREATE : needsFile) {
      return null;
    }
    if (places.isInCheckout(path)) {
      throw Policy.refuse(new Refusal(kind.phrase, path, true));
    }
    if (!exists && !new File(path).getParentFile().exists()) {
      // It will fail, as the first try of `mkdirs` does.
      return null;
    }
    Access access = outside(kind, path, exists);
    boolean losesContent = exists && (kind == Kind.DELETE || kind == Kind.WRITE);
    if (losesContent && !createdOutside.contains(path) && !hasChangedOldFile) {
      hasChangedOldFile = true;
      leftovers.clear();
      onLeftover.accept(null);
    }
    return needsFile ? null : new Change(path, access);
  }

  private Change inScratch(String path, boolean exists) {
    if (!exists) {
      if (createdInScratch.size() > MAX_REMEMBERED) {
        createdInScratch.clear();
      }
      createdInScratch.add(path);
    }
    DiskUse.follow(path);
    return new Change(path, null);
  }

  private Access outside(Kind kind, String path, boolean exists) {
    Access access = ownerOf(path);
    if (access != null) {
      Policy.note(access);
    } else if (!exists) {
      access = creationOf(path);
      Policy.require(access, path);
    } else {
      boolean mayWrite = kind == Kind.APPEND && Policy.isInFootprint(new Access(Kind.WRITE, path));
      access = new Access(mayWrite ? Kind.WRITE : kind, path);
      Policy.require(access);
    }
    if (!exists) {
      noteCreation(path, access.kind == Kind.CREATE);
    }
    DiskUse.follow(path);
    return access;
  }

  private void noteCreation(String path, boolean isOutermost) {
    createdOutside.add(path);
    if (Policy.mode() == Mode.WATCH) {
      if (isOutermost) {
        Policy.note(new Access(Kind.OWN, path));
      }
    } else if (!hasChangedOldFile && leftovers.add(path)) {
      onLeftover.accept(path);
    }
  }

  /** Why the tests may do anything to this file: they made it, or a folder around it. Or null. */
  private Access ownerOf(String path) {
    Access owner = null;
    for (File place = new File(path); place != null; place = place.getParentFile()) {
      Access own = new Access(Kind.OWN, place.getPath());
      if (Policy.isInFootprint(own)) {
        owner = own;
      } else if (createdOutside.contains(place.getPath())) {
        owner = Policy.mode() == Mode.WATCH ? own : creationOf(place.getPath());
      }
    }
    if (owner != null && owner.kind == Kind.OWN && createdOutside.contains(owner.target)) {
      // In another JVM this test may be the one that makes it.
      Policy.note(creationOf(owner.target));
    }
    return owner;
  }

  /** New files often have random names, so it is their folder that counts. */
  private static Access creationOf(String path) {
    return new Access(Kind.CREATE, new File(path).getParent());
  }

  /** Until they are removed, no other worker should meet them. */
  List<Access> existingLeftovers() {
    List<Access> accesses = new ArrayList<>();
    leftovers.removeIf(path -> !Places.exists(path));
    for (String path : leftovers) {
      accesses.add(new Access(Kind.OWN, path));
    }
    return accesses;
  }

  /** A file that is about to be written. */
  static final class Change {
    final String path;

    /** Null in the scratch copy. */
    final Access access;

    Change(String path, Access access) {
      this.path = path;
      this.access = access;
    }
  }
}
