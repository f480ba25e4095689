package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Surefire's {@code argLine}: words split at white space, and kept together by either quote. */
final class ArgLine {
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"']++)++");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  /** Surefire turns other white space into spaces, and newer ones let a backslash hide a quote. */
  private static final Pattern UNWRITABLE = Pattern.compile("[\\s&&[^ ]]|\\\\(?:[\"$@]|$)");

  private ArgLine() {}

  /** The options that the JVM gets from {@code line}, with each {@code @{property}} filled in. */
  static List<String> split(String line, Properties properties) {
    for (String name : properties.stringPropertyNames()) {
      line = line.replace("@{" + name + "}", properties.getProperty(name));
    }
    List<String> words = new ArrayList<>();
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      words.add(QUOTED.matcher(word.group()).replaceAll("$1$2"));
    }
    return words;
  }

  /** Writes {@code option} so that it passes Maven and Surefire unchanged, as one word. */
  static String quote(String option) throws FirsthandException {
    if (UNWRITABLE.matcher(option).find()) {
      throw new FirsthandException(
          "Surefire's argLine cannot carry " + option + "; move the project to a plainer path");
    }
    // An empty pair of quotes after $ and @ keeps them from starting $$, ${...} or @{...}.
    return '"' + option.replace("\"", "\"'\"'\"").replaceAll("[$@](?=[${])", "$0\"\"") + '"';
  }
}
