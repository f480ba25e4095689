package dev.firsthand.maven;

/** One limit of a {@link Rule}. */
public final class Limit {
  String counter;
  String value;
  String minimum;
  String maximum;

  /** Called by Maven. */
  public Limit() {}
}
