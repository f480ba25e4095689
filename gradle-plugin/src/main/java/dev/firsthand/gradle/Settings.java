package dev.firsthand.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.Facts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.gradle.StartParameter;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;

/** Turns properties and the parameters of a block or a task into plain values. */
final class Settings {
  private static final String PREFIX = "firsthand.";
  private static final String VARIABLE_PREFIX = "ORG_GRADLE_PROJECT_";

  private Settings() {}

  /** From {@code -Pfirsthand.NAME}, {@code -Dfirsthand.NAME} and gradle.properties. */
  static Facts ofProperties(Project root) {
    Facts settings = new Facts();
    ProviderFactory providers = root.getProviders();
    Map<String, String> ofSystem = providers.systemPropertiesPrefixedBy(PREFIX).get();
    ofSystem.forEach((name, value) -> settings.with(name.substring(PREFIX.length()), value));
    Map<String, String> ofGradle = providers.gradlePropertiesPrefixedBy(PREFIX).get();
    ofGradle.forEach((name, value) -> settings.with(name.substring(PREFIX.length()), value));
    return settings;
  }

  /** The properties that the user gives this build. The configuration cache stores no value. */
  static Map<String, String> digestsOfChosen(Project root) {
    StartParameter start = root.getGradle().getStartParameter();
    Map<String, String> chosen = new TreeMap<>(start.getSystemPropertiesArgs());
    Map<String, String> variables =
        root.getProviders().environmentVariablesPrefixedBy(VARIABLE_PREFIX).get();
    variables.forEach((name, value) -> chosen.put(name.substring(VARIABLE_PREFIX.length()), value));
    chosen.putAll(start.getProjectProperties());
    chosen.replaceAll(
        (name, value) -> UUID.nameUUIDFromBytes(String.valueOf(value).getBytes(UTF_8)).toString());
    return chosen;
  }

  /** Those that are set. Collections of files are left out, as tasks may have to make them. */
  static Facts of(Map<String, Object> parameters) {
    Facts settings = new Facts();
    parameters.forEach(
        (name, parameter) -> {
          Object value =
              parameter instanceof Provider ? ((Provider<?>) parameter).getOrNull() : null;
          if (value instanceof List) {
            List<String> words = words((List<?>) value);
            settings.with(name, words.isEmpty() ? null : words);
          } else if (value != null) {
            settings.with(name, word(value));
          }
        });
    return settings;
  }

  /** A value as the command line takes it, which is never with an exponent. */
  static String word(Object value) {
    String text = value.toString();
    boolean hasExponent = value instanceof Number && text.contains("E");
    return hasExponent ? new BigDecimal(text).toPlainString() : text;
  }

  /** The items of a list, which a property gives with commas. */
  static List<String> list(Facts settings, String name) {
    Object value = settings.get(name);
    String text =
        value instanceof List
            ? String.join(",", words((List<?>) value))
            : Objects.toString(value, "");
    return text.trim().isEmpty()
        ? Collections.emptyList()
        : Arrays.asList(text.trim().split("\\s*,\\s*"));
  }

  private static List<String> words(List<?> values) {
    List<String> words = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof Rule) {
        words.addAll(((Rule) value).texts());
      } else {
        words.add(word(value));
      }
    }
    return words;
  }
}
