package dev.firsthand.gradle;

import org.gradle.api.provider.Property;

/** One limit of a {@link Rule}. */
public abstract class Limit {
  /** Called by Gradle. */
  public Limit() {}

  /** What is counted, such as {@code LINE} or {@code DIRECT_API_COVERAGE}. */
  public abstract Property<String> getCounter();

  /** Which figure of it is limited, such as {@code COVEREDRATIO} or {@code MISSEDCOUNT}. */
  public abstract Property<String> getValue();

  /** A number, or a text such as {@code "80%"}. */
  public abstract Property<Object> getMinimum();

  /** A number, or a text such as {@code "20%"}. */
  public abstract Property<Object> getMaximum();

  String text() {
    return pair("counter", getCounter())
        + pair("value", getValue())
        + pair("minimum", getMinimum())
        + pair("maximum", getMaximum());
  }

  private static String pair(String key, Property<?> value) {
    return value.isPresent() ? "," + key + "=" + Settings.word(value.get()) : "";
  }
}
