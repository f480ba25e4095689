package dev.firsthand.maven;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A rule as JaCoCo's plugin takes it. Maven fills it in, and refuses an element that it lacks. */
public final class Rule {
  private String element;
  private List<String> includes = Collections.emptyList();
  private List<String> excludes = Collections.emptyList();
  private List<Limit> limits = Collections.emptyList();

  /** Called by Maven. */
  public Rule() {}

  /** The values of {@code --rule}, which judges the words. Without a limit it is one to refuse. */
  List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (Limit limit : limits.isEmpty() ? Collections.singletonList(new Limit()) : limits) {
      List<String> pairs = new ArrayList<>();
      add(pairs, "element", element == null ? "BUNDLE" : element);
      includes.forEach(glob -> add(pairs, "includes", glob));
      excludes.forEach(glob -> add(pairs, "excludes", glob));
      if (limit != null) {
        add(pairs, "counter", limit.counter);
        add(pairs, "value", limit.value);
        add(pairs, "minimum", limit.minimum);
        add(pairs, "maximum", limit.maximum);
      }
      texts.add(String.join(",", pairs));
    }
    return texts;
  }

  private static void add(List<String> pairs, String key, String value) {
    if (value != null) {
      pairs.add(key + "=" + value);
    }
  }
}
