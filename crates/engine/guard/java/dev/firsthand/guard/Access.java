package dev.firsthand.guard;

import java.util.Locale;

/** One use of something outside the JVM. {@code src/footprint.rs} explains the kinds. */
public final class Access {
  public enum Kind {
    PROBE("look at files"),
    LIST("look at files"),
    READ("look at files"),
    VARIABLE("read a variable"),
    APPEND("write a file"),
    WRITE("write a file"),
    ATTRIBUTES("change a file's attributes"),
    DELETE("delete a file"),
    CREATE("write a file"),
    OWN("write a file"),
    CONNECT("use the network"),
    BIND("use the network"),
    START("start a process"),
    SIGNAL("end a process"),
    NATIVE("write from native code");

    /** Completes "it tried to". */
    final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }

    public static Kind named(String name) {
      return valueOf(name.toUpperCase(Locale.ROOT));
    }

    public String keyword() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final int FIRST_EPHEMERAL_PORT = 32768;

  public final Kind kind;
  public final String target;

  public Access(Kind kind, String target) {
    this.kind = kind;
    this.target = target;
  }

  /** The target with {@code #} for what may differ from run to run; null for a file. */
  public String pattern() {
    if (kind == Kind.START) {
      return target.replaceAll("[0-9a-f-]*[0-9][0-9a-f-]*", "#");
    }
    // Below the ports that systems hand out, a developer's own servers listen.
    boolean mayVary = kind == Kind.BIND || (kind == Kind.CONNECT && port() >= FIRST_EPHEMERAL_PORT);
    return mayVary ? target.replaceFirst(":[0-9]+$", ":#") : null;
  }

  private int port() {
    String digits = target.substring(target.lastIndexOf(':') + 1);
    return digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : 0;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Access
        && ((Access) other).kind == kind
        && ((Access) other).target.equals(target);
  }

  @Override
  public int hashCode() {
    return 31 * kind.ordinal() + target.hashCode();
  }
}
