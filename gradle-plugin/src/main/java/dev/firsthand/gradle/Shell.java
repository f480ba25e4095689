package dev.firsthand.gradle;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * Recognises the variables of the environment that a build was configured in, without their values.
 *
 * <p>A test task that sets one variable gets a copy of all, and the configuration cache keeps that
 * copy for builds from other shells. Gradle does not say which of them the build script has set.
 */
final class Shell implements Serializable {
  private static final long serialVersionUID = 1L;

  /** By name. They have too few bits to confirm a guessed secret. */
  private final HashMap<String, Short> hashes = new HashMap<>();

  Shell() {
    variables().forEach((name, value) -> hashes.put(name, (short) value.hashCode()));
  }

  /** With {@code System.getenv}, any change to a variable would discard the configuration cache. */
  static Map<String, String> variables() {
    return new ProcessBuilder().environment();
  }

  boolean had(String name, String value) {
    Short hash = hashes.get(name);
    return hash != null && hash == (short) value.hashCode();
  }
}
