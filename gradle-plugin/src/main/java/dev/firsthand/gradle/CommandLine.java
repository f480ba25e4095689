package dev.firsthand.gradle;

import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.Typos;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.Project;
import org.gradle.api.provider.ProviderFactory;

/** Settings from {@code -Pfirsthand.NAME}, {@code -Dfirsthand.NAME} or gradle.properties. */
final class CommandLine {
  private static final String PREFIX = "firsthand.";

  private final Map<String, String> values = new TreeMap<>();
  private final Project root;

  CommandLine(Project root) {
    this.root = root;
    ProviderFactory providers = root.getProviders();
    providers.systemPropertiesPrefixedBy(PREFIX).get().forEach(this::put);
    providers.gradlePropertiesPrefixedBy(PREFIX).get().forEach(this::put);
  }

  private void put(String property, String value) {
    values.put(property.substring(PREFIX.length()), value.trim());
  }

  /** Unlike the other settings, this one also overrides a build script. */
  boolean skipsAll() {
    return Firsthand.skippedByEnvironment() || isSet("skip");
  }

  boolean isSet(String name) {
    return values.containsKey(name) && isTrue(name);
  }

  /** Makes the values the conventions of a project. Its files are left to {@link #file}. */
  void configure(FirsthandExtension settings) {
    refuseTypos(settings);
    for (String name : values.keySet()) {
      if (settings.bounds().containsKey(name)) {
        settings.bounds().get(name).convention(values.get(name));
      } else if (settings.selection().containsKey(name)) {
        settings.selection().get(name).convention(list(name));
      } else if (settings.switches().containsKey(name)) {
        settings.switches().get(name).convention(isTrue(name));
      } else if (name.equals("sourceSets")) {
        settings.getSourceSets().convention(list(name));
      } else if (name.equals("changedSince")) {
        settings.getChangedSince().convention(values.get(name));
      } else if (name.equals("top")) {
        settings.getTop().convention(number(name));
      } else if (name.equals("natives")) {
        settings
            .getNatives()
            .convention(root.getLayout().dir(root.provider(() -> file(name, root))));
      }
    }
  }

  /** A path, from the folder of {@code project} if it is relative; or null. */
  File file(String name, Project project) {
    String path = values.getOrDefault(name, "");
    return path.isEmpty() ? null : project.getProjectDir().toPath().resolve(path).toFile();
  }

  List<String> list(String name) {
    return Arrays.stream(values.getOrDefault(name, "").split(","))
        .map(String::trim)
        .filter(item -> !item.isEmpty())
        .collect(Collectors.toList());
  }

  /** A bare {@code -Pfirsthand.skip} has the empty value. */
  private boolean isTrue(String name) {
    if (!values.get(name).matches("(?i)|true|1|false|0")) {
      throw refusal(name, "true or false");
    }
    return !values.get(name).matches("(?i)false|0");
  }

  private int number(String name) {
    if (!values.get(name).matches("\\d{1,9}")) {
      throw refusal(name, "a number");
    }
    return Integer.parseInt(values.get(name));
  }

  private InvalidUserDataException refusal(String name, String wanted) {
    return new InvalidUserDataException(
        "Firsthand: " + PREFIX + name + " is `" + values.get(name) + "`; give " + wanted);
  }

  /** Other names are left alone, since a build may have a property such as firsthand.version. */
  private void refuseTypos(FirsthandExtension settings) {
    Set<String> known = new TreeSet<>(settings.bounds().keySet());
    known.addAll(Arrays.asList("baseline", "changedSince", "wholeBuild"));
    for (String name : values.keySet()) {
      String meant = Typos.gateParameterLike(name, known);
      if (!known.contains(name) && (meant != null || name.matches("(?i)(min|max|rule).*"))) {
        String advice =
            meant != null
                ? "did you mean " + meant + "?"
                : "write a rules block, or use one of " + settings.bounds().keySet();
        throw new InvalidUserDataException(
            "Firsthand: there is no property " + PREFIX + name + "; " + advice);
      }
    }
  }
}
