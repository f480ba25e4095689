package dev.firsthand.maven;

import java.util.Arrays;
import java.util.List;

/** The order of Maven's phases, from the tests on. */
final class Phases {
  private static final List<String> ORDER =
      Arrays.asList(
          ("test prepare-package package pre-integration-test integration-test"
                  + " post-integration-test verify install deploy")
              .split(" "));

  private Phases() {}

  /** False for null, and for a phase that is earlier than all of these or of another lifecycle. */
  static boolean isAfter(String phase, String other) {
    return ORDER.indexOf(phase) > ORDER.indexOf(other);
  }
}
