package dev.firsthand.guard;

/** Something that the guard did not let happen. */
public final class Refusal {
  /** Completes "it tried to". */
  public final String what;

  /** A path, an address or a command; empty if there is none. */
  public final String target;

  /** Whether the target is a file of the real checkout. */
  public final boolean isInCheckout;

  public Refusal(String what, String target, boolean isInCheckout) {
    this.what = what;
    this.target = target;
    this.isInCheckout = isInCheckout;
  }
}
