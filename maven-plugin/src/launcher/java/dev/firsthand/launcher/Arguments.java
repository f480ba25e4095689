package dev.firsthand.launcher;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Map;

/** The options of a {@code firsthand} command. */
public final class Arguments implements Serializable {
  /** In a value, stands for the number of the JVM among those that run at once. */
  public static final String FORK_NUMBER = "${surefire.forkNumber}";

  private static final long serialVersionUID = 1L;

  final ArrayList<String> words = new ArrayList<>();

  /** Adds {@code --name=value} as one word, so that a value may start with a dash. Skips null. */
  public Arguments option(String name, Object value) {
    if (value != null) {
      words.add("--" + name + "=" + value);
    }
    return this;
  }

  /** Repeats an option for each value. */
  public Arguments each(String name, Iterable<?> values) {
    if (values != null) {
      values.forEach(value -> option(name, value));
    }
    return this;
  }

  /** Repeats an option with each {@code name=value}, except those that no JVM could be given. */
  public Arguments pairs(String option, Map<String, String> values) {
    values.forEach(
        (name, value) -> {
          if (name.matches("[^=\0]+") && !value.contains("\0")) {
            option(option, name + "=" + value);
          }
        });
    return this;
  }

  /** Adds all of another's options. */
  public Arguments and(Arguments more) {
    words.addAll(more.words);
    return this;
  }

  public boolean isEmpty() {
    return words.isEmpty();
  }

  @Override
  public String toString() {
    return String.join(" ", words);
  }

  /** Adds {@code --name} if it is wanted. */
  public Arguments flag(String name, boolean wanted) {
    if (wanted) {
      words.add("--" + name);
    }
    return this;
  }
}
