package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.BuildBase;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.Profile;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * The parameters of Surefire and Failsafe as the POMs were written. Only there can a switch of the
 * project's own be seen, such as {@code -DskipUTs}, since Maven replaces properties early.
 */
final class Switches {
  private final List<Facts> found = new ArrayList<>();

  private Switches() {}

  static Facts of(MavenSession session, MavenProject module) {
    Switches switches = new Switches();
    Set<String> profileProperties = new HashSet<>();
    for (MavenProject pom = module; pom != null; pom = pom.getParent()) {
      switches.add(pom.getOriginalModel().getBuild(), false);
      for (Profile profile : pom.getOriginalModel().getProfiles()) {
        boolean isChosen = session.getRequest().getActiveProfiles().contains(profile.getId());
        switches.add(profile.getBuild(), isChosen);
        if (isChosen) {
          profileProperties.addAll(profile.getProperties().stringPropertyNames());
        }
      }
    }
    return new Facts()
        .with("switches", switches.found)
        .with("profile_properties", profileProperties);
  }

  private void add(BuildBase build, boolean isChosen) {
    if (build == null) {
      return;
    }
    List<Plugin> plugins = new ArrayList<>(build.getPlugins());
    if (build.getPluginManagement() != null) {
      plugins.addAll(build.getPluginManagement().getPlugins());
    }
    for (Plugin plugin : plugins) {
      String name = String.valueOf(plugin.getArtifactId()).replaceAll("^maven-|-plugin$", "");
      for (Xpp3Dom parameter : Configuration.parametersOf(plugin)) {
        if (name.matches("surefire|failsafe")) {
          found.add(
              new Facts()
                  .with("plugin", name)
                  .with("parameter", parameter.getName())
                  .with("content", Configuration.contentOf(parameter, Xpp3Dom::getValue))
                  .with("is_chosen", isChosen));
        }
      }
    }
  }
}
