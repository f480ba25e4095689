package dev.firsthand.maven;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.BuildBase;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Profile;
import org.apache.maven.project.MavenProject;

/**
 * A project's own ways to skip tests from the command line, such as {@code -DskipUTs} or {@code
 * -Pit-only}. Maven has replaced the properties before a plugin runs, so this reads the POMs as
 * they were written.
 */
final class Switches {
  private static final Pattern SKIP =
      Pattern.compile("<skip(?:Tests|Exec|ITs)?(?: [^>]*)?>\\s*(?:\\$\\{([^}]*)}|true)");

  private Switches() {}

  /** Whether a property or a profile on the command line sets a skip parameter of the plugin. */
  static boolean skip(MavenSession session, MavenProject module, String plugin) {
    Set<String> given = new HashSet<>(session.getUserProperties().stringPropertyNames());
    Set<String> read = new HashSet<>(TestExecution.SKIPS);
    for (MavenProject pom = module; pom != null; pom = pom.getParent()) {
      read.addAll(skips(pom.getOriginalModel().getBuild(), plugin));
      for (Profile profile : pom.getOriginalModel().getProfiles()) {
        List<String> skips = skips(profile.getBuild(), plugin);
        if (session.getRequest().getActiveProfiles().contains(profile.getId())) {
          if (!skips.isEmpty()) {
            return true;
          }
          given.addAll(profile.getProperties().stringPropertyNames());
        }
        read.addAll(skips);
      }
    }
    return read.stream().anyMatch(given::contains);
  }

  /** For each skip parameter that may be on, the property that it reads, or else null. */
  private static List<String> skips(BuildBase build, String artifact) {
    List<Plugin> plugins = new ArrayList<>();
    if (build != null) {
      plugins.addAll(build.getPlugins());
      if (build.getPluginManagement() != null) {
        plugins.addAll(build.getPluginManagement().getPlugins());
      }
    }
    StringBuilder xml = new StringBuilder();
    for (Plugin plugin : plugins) {
      if (artifact.equals(plugin.getArtifactId())) {
        xml.append(plugin.getConfiguration());
        plugin.getExecutions().forEach(execution -> xml.append(execution.getConfiguration()));
      }
    }
    List<String> properties = new ArrayList<>();
    for (Matcher skip = SKIP.matcher(xml); skip.find(); ) {
      properties.add(skip.group(1));
    }
    return properties;
  }
}
