package dev.firsthand.maven;

import dev.firsthand.launcher.Typos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoFailureException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Maven ignores a parameter that no goal has. For a rule, that would be a gate left open. */
final class Spelling {
  private static final String PREFIX = "firsthand.";

  private final Set<String> known = new HashSet<>();

  private Spelling(FirsthandMojo mojo) {
    mojo.plugin.getMojos().forEach(goal -> known.addAll(goal.getParameterMap().keySet()));
  }

  static void check(FirsthandMojo mojo) throws MojoFailureException {
    Spelling spelling = new Spelling(mojo);
    Set<String> properties = new HashSet<>(mojo.project.getProperties().stringPropertyNames());
    properties.addAll(mojo.session.getUserProperties().stringPropertyNames());
    for (String property : properties) {
      if (property.equals(PREFIX + "rules")) {
        throw new MojoFailureException("Firsthand: rules is no property; write <rules> in the POM");
      } else if (property.startsWith(PREFIX)) {
        spelling.check(property.substring(PREFIX.length()), false);
      }
    }
    Configuration values = new Configuration(mojo.session, mojo.execution);
    for (Xpp3Dom element : elements(mojo.project.getPlugin(mojo.plugin.getPluginLookupKey()))) {
      String name = element.getName();
      spelling.check(name, name.matches("(?i)(min|max|limit|rule).*"));
      boolean refers = element.getValue() != null && element.getValue().startsWith("${");
      if (refers && name.matches("min.*|max.*") && values.valueOf(element) == null) {
        throw new MojoFailureException(
            "Firsthand: " + name + " is " + element.getValue() + ", which is not defined");
      }
    }
  }

  /** Other names are left alone, since a POM may have a property such as firsthand.version. */
  private void check(String name, boolean meantAsRule) throws MojoFailureException {
    if (known.contains(name)) {
      return;
    }
    String meant = Typos.gateParameterLike(name, known);
    if (meant != null) {
      throw new MojoFailureException(
          "Firsthand: there is no parameter " + name + "; did you mean " + meant + "?");
    }
    if (meantAsRule) {
      Object[] rules = known.stream().filter(it -> it.matches("m(in|ax).*")).sorted().toArray();
      throw new MojoFailureException(
          "Firsthand: there is no parameter "
              + name
              + "; use <rules> or one of "
              + Arrays.toString(rules));
    }
  }

  private static List<Xpp3Dom> elements(Plugin plugin) {
    List<ConfigurationContainer> places = new ArrayList<>();
    if (plugin != null) {
      places.add(plugin);
      places.addAll(plugin.getExecutions());
    }
    List<Xpp3Dom> elements = new ArrayList<>();
    for (ConfigurationContainer place : places) {
      if (place.getConfiguration() != null) {
        elements.addAll(Arrays.asList(((Xpp3Dom) place.getConfiguration()).getChildren()));
      }
    }
    return elements;
  }
}
