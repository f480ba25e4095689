package dev.firsthand.launcher;

import java.util.List;
import java.util.Map;

/** What {@code firsthand plugin} answers. */
public final class Reply {
  /** Why the build must fail, or null. */
  public final String failure;

  /** To be sent along with the next request about the same modules. */
  public final Object memory;

  /** Likewise, about one module's tests under Maven; or null. */
  public final Object progress;

  /** The option that makes the test JVM record, or null. */
  public final String jvmOption;

  /** What the tests are to leave out: for Maven patterns, and for Gradle class files. */
  public final List<?> excludes;

  /** Whether the tests are fewer than the suite has, so that Maven must not cache them. */
  public final boolean isPartOfSuite;

  /** A report to print if the gate never runs, or null. */
  public final String heldReport;

  /** Whether nothing may be installed or deployed until the rules are checked. */
  public final boolean holdsPublishing;

  /** Whether the request has to be repeated with every test JVM described. */
  public final boolean needsJvms;

  /** Likewise, with these artifacts resolved. */
  public final List<?> missingArtifacts;

  private final List<?> messages;

  Reply(Map<?, ?> json) {
    failure = (String) json.get("failure");
    memory = json.get("memory");
    progress = json.get("progress");
    jvmOption = (String) json.get("jvm_option");
    excludes = (List<?>) json.get("excludes");
    isPartOfSuite = (Boolean) json.get("is_part_of_suite");
    heldReport = (String) json.get("held_report");
    holdsPublishing = (Boolean) json.get("holds_publishing");
    needsJvms = (Boolean) json.get("needs_jvms");
    missingArtifacts = (List<?>) json.get("missing_artifacts");
    messages = (List<?>) json.get("messages");
  }

  void relay(Host host) {
    for (Object message : messages) {
      Object level = ((Map<?, ?>) message).get("level");
      String text = (String) ((Map<?, ?>) message).get("text");
      if (level.equals("warning")) {
        host.warnOnce(text);
      } else if (level.equals("text") || host.isNews(text)) {
        host.info(text);
      }
    }
  }
}
