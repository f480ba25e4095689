package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import java.io.File;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a project's {@code firsthand} block comes to, files aside, as plain values. */
final class Settings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final LinkedHashMap<String, List<String>> selection = new LinkedHashMap<>();
  private final List<String> includes;
  private final LinkedHashMap<String, List<String>> rules = new LinkedHashMap<>();
  private final String changedSince;
  private final Integer top;
  final boolean haltOnFailure;
  final boolean keepGenerated;
  final boolean skipHtml;
  final boolean recordPartial;
  final boolean findJacocoFiles;
  final File natives;

  Settings(FirsthandExtension block) {
    block
        .selection()
        .forEach(
            (name, globs) ->
                put(selection, name.replaceFirst("s$", ""), globs.getOrElse(new ArrayList<>())));
    includes = selection.remove("include");
    block
        .bounds()
        .forEach(
            (name, bound) -> {
              if (bound.isPresent()) {
                put(rules, name, Collections.singletonList(word(bound.get())));
              }
            });
    block.getRules().get().forEach(rule -> put(rules, "rule", rule.texts()));
    String reference = block.getChangedSince().getOrElse("");
    // A CI variable such as the base branch of a pull request is empty on other builds.
    changedSince = reference.isEmpty() ? null : reference;
    top = block.getTop().getOrNull();
    haltOnFailure = block.getHaltOnFailure().getOrElse(true);
    keepGenerated = block.getKeepGenerated().getOrElse(false);
    skipHtml = block.getSkipHtml().getOrElse(false);
    recordPartial = block.getRecordPartial().getOrElse(false);
    findJacocoFiles = block.getFindJacocoFiles().getOrElse(true);
    natives = block.getNatives().getAsFile().getOrNull();
  }

  /** The options that say which classes and methods count. Apart from includes, all add up. */
  Arguments selection(List<Settings> others) {
    Map<String, Set<String>> united = new TreeMap<>();
    for (Settings settings :
        Stream.concat(Stream.of(this), others.stream()).toArray(Settings[]::new)) {
      settings.selection.forEach(
          (option, globs) -> united.computeIfAbsent(option, key -> new TreeSet<>()).addAll(globs));
    }
    return arguments(united).each("include", includes).flag("keep-generated", keepGenerated);
  }

  /** The options that say how much to print, and of which code. */
  Arguments extent() {
    return new Arguments().option("top", top).option("changed-since", changedSince);
  }

  Arguments rules() {
    return arguments(rules);
  }

  boolean hasRules() {
    return !rules.isEmpty();
  }

  /** Whether both hold the same classes to the same rules. */
  boolean judgesLike(Settings other) {
    return rules.equals(other.rules) && Objects.equals(includes, other.includes);
  }

  /** The option that a setting stands for: {@code jacoco-xml} for {@code jacocoXml}. */
  static String option(String name) {
    return name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
  }

  /** A value as the command line takes it, which is never with an exponent. */
  static String word(Object value) {
    String text = value.toString();
    boolean exponent = value instanceof Number && text.contains("E");
    return exponent ? new BigDecimal(text).toPlainString() : text;
  }

  private static void put(Map<String, List<String>> options, String name, List<String> values) {
    if (!values.isEmpty()) {
      options.computeIfAbsent(option(name), key -> new ArrayList<>()).addAll(values);
    }
  }

  private static Arguments arguments(Map<String, ? extends Iterable<String>> options) {
    Arguments arguments = new Arguments();
    options.forEach(arguments::each);
    return arguments;
  }
}
