package dev.firsthand.guard;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Which paths are scratch, which are the user's checkout, and which stand for which. */
public final class Places {
  private static final int MAX_LINKS = 40;

  private final String workingFolder = System.getProperty("user.dir");
  private final List<String> scratch;
  private final List<String> checkout;
  private final List<String> notData;
  private final Map<String, String> copies;

  /**
   * The first of {@code scratch} holds the {@code copies}, which are listed by their originals.
   * Reading a file below one of {@code notData} is not noted.
   */
  public Places(
      List<String> scratch,
      List<String> checkout,
      List<String> notData,
      Map<String, String> copies) {
    this.scratch = scratch;
    this.checkout = checkout;
    this.notData = notData;
    this.copies = copies;
  }

  boolean isScratch(String path) {
    return isBelowAny(path, scratch);
  }

  boolean isInCheckout(String path) {
    return isBelowAny(path, checkout);
  }

  boolean isData(String path) {
    return !path.endsWith(".jar") && !isBelowAny(path, notData);
  }

  /** The same for every worker, though each has a scratch folder of its own. */
  String withoutScratch(String text) {
    return text.replace(scratch.get(0), "");
  }

  /** The path in the copy, if this one names something that is copied. */
  String redirect(String path) {
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      if (isBelow(path, copy.getKey()) && !isScratch(path)) {
        return copy.getValue() + path.substring(copy.getKey().length());
      }
    }
    return path;
  }

  /** Likewise, for each path inside a command's argument. */
  String redirectWithin(String text) {
    for (String original : copies.keySet()) {
      for (int at = text.indexOf(original); at >= 0; at = text.indexOf(original, at + 1)) {
        int end = at + original.length();
        boolean startsPath = at == 0 || " =:;,'\"<>".indexOf(text.charAt(at - 1)) >= 0;
        boolean endsName = end == text.length() || "/\\ :;,'\"".indexOf(text.charAt(end)) >= 0;
        if (startsPath && endsName && !isScratch(text.substring(at))) {
          text = text.substring(0, at) + copies.get(original) + text.substring(end);
        }
      }
    }
    return text;
  }

  /** Asks the file system nothing. */
  String absolute(String path) {
    File file = new File(path);
    return file.isAbsolute() ? file.getPath() : new File(workingFolder, path).getPath();
  }

  /** The file that a change would reach. Some, such as deleting, do not follow the last link. */
  String resolve(String path, boolean followsLink) throws IOException {
    File file = new File(absolute(path));
    for (int links = 0; links < MAX_LINKS; links++) {
      String name = file.getName();
      if (file.getParentFile() == null || name.equals(".") || name.equals("..")) {
        return file.getCanonicalPath();
      }
      File folder = file.getParentFile().getCanonicalFile();
      file = new File(folder, name);
      // A canonical path would stop at a link whose target does not exist yet.
      if (!followsLink || !isLink(file)) {
        return file.getPath();
      }
      Path target = Files.readSymbolicLink(file.toPath());
      file = folder.toPath().resolve(target).toFile();
    }
    throw new IOException("too many links");
  }

  static boolean exists(String path) {
    try {
      return Files.exists(new File(path).toPath(), LinkOption.NOFOLLOW_LINKS);
    } catch (InvalidPathException e) {
      return new File(path).exists();
    }
  }

  private static boolean isLink(File file) {
    try {
      return Files.isSymbolicLink(file.toPath());
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static boolean isBelowAny(String path, List<String> folders) {
    for (int at = 0; at < folders.size(); at++) {
      if (isBelow(path, folders.get(at))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBelow(String path, String folder) {
    if (!path.startsWith(folder)) {
      return false;
    }
    char next = path.length() == folder.length() ? '/' : path.charAt(folder.length());
    return next == '/' || next == File.separatorChar;
  }
}
