package dev.firsthand.launcher;

import java.util.Map;

/** What the build tool lends: a JSON library, and its log. */
public interface Host {
  /** On one line. */
  String toJson(Map<String, Object> object);

  Map<?, ?> fromJson(String json);

  void info(String text);

  void warn(String text);

  /** Whether the build has not said so yet. */
  boolean isNews(String text);

  /** Says something of our own, once however many modules give the occasion. */
  default void note(String message) {
    if (isNews("Firsthand: " + message)) {
      info("Firsthand: " + message);
    }
  }

  default void warnOnce(String text) {
    if (isNews(text)) {
      warn(text);
    }
  }
}
