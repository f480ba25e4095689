package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The parameters of an execution, with the values that Maven is about to give it. */
final class Configuration {
  private static final String PREFIX = "firsthand.";

  private final MojoExecution execution;
  private final PluginParameterExpressionEvaluator evaluator;

  Configuration(MavenSession session, MojoExecution execution) {
    this.execution = execution;
    this.evaluator = new PluginParameterExpressionEvaluator(session, execution);
  }

  /** All parameters that are set. */
  Facts settings() {
    Facts settings = new Facts();
    for (Xpp3Dom parameter : execution.getConfiguration().getChildren()) {
      // Asking for one of those would make Maven work it out too early.
      boolean isMavens = parameter.getName().endsWith("ArtifactMap");
      Object content = isMavens ? null : contentOf(parameter, this::valueOf);
      // Each of ours that is not set stands for its property.
      boolean isUnset =
          "".equals(content) || ("${" + PREFIX + parameter.getName() + "}").equals(content);
      settings.with(parameter.getName(), isUnset ? null : content);
    }
    return settings;
  }

  /** All that a module's POM and the command line say to any goal of ours, known or not. */
  static Facts declaredIn(MavenProject project, Maven maven) {
    Facts settings = new Facts();
    Map<Object, Object> properties = new HashMap<>(project.getProperties());
    properties.putAll(maven.session.getUserProperties());
    properties.forEach(
        (name, value) -> {
          if (name.toString().startsWith(PREFIX) && !value.equals("")) {
            settings.with(name.toString().substring(PREFIX.length()), value.toString());
          }
        });
    for (Xpp3Dom parameter : parametersOf(project.getPlugin(maven.plugin.getPluginLookupKey()))) {
      settings.with(parameter.getName(), contentOf(parameter, Xpp3Dom::getValue));
    }
    return settings;
  }

  /** Those of a plugin, which may be null, and of all its executions. */
  static List<Xpp3Dom> parametersOf(Plugin plugin) {
    List<ConfigurationContainer> places = new ArrayList<>();
    if (plugin != null) {
      places.add(plugin);
      places.addAll(plugin.getExecutions());
    }
    List<Xpp3Dom> parameters = new ArrayList<>();
    for (ConfigurationContainer place : places) {
      if (place.getConfiguration() != null) {
        parameters.addAll(Arrays.asList(((Xpp3Dom) place.getConfiguration()).getChildren()));
      }
    }
    return parameters;
  }

  /** The executions of the compilers, with their parameters. */
  static List<Facts> compilationsOf(MavenProject project) {
    List<Facts> compilations = new ArrayList<>();
    for (Plugin plugin : project.getBuildPlugins()) {
      for (PluginExecution execution : plugin.getExecutions()) {
        Xpp3Dom given = (Xpp3Dom) execution.getConfiguration();
        if (given != null
            && plugin.getArtifactId().matches("maven-compiler-plugin|kotlin-maven-plugin")) {
          Facts parameters = new Facts();
          for (Xpp3Dom parameter : given.getChildren()) {
            parameters.with(parameter.getName(), contentOf(parameter, Xpp3Dom::getValue));
          }
          compilations.add(
              new Facts().with("goals", execution.getGoals()).with("parameters", parameters));
        }
      }
    }
    return compilations;
  }

  /** An element's text, as it was written if that is an undefined property; or its children. */
  static Object contentOf(Xpp3Dom element, Function<Xpp3Dom, String> evaluate) {
    if (element.getChildCount() == 0) {
      String value = evaluate.apply(element);
      return value == null ? element.getValue() : value;
    }
    List<Facts> children = new ArrayList<>();
    for (Xpp3Dom child : element.getChildren()) {
      Object content = contentOf(child, evaluate);
      children.add(
          new Facts()
              .with("name", child.getName())
              .with("content", content == null ? "" : content));
    }
    return children;
  }

  /** Null if the parameter is unset, empty or unknown to this version of the plugin. */
  String text(String parameter) {
    String value = valueOf(execution.getConfiguration().getChild(parameter));
    return value == null || value.trim().isEmpty() ? null : value.trim();
  }

  /** A list is written as child elements, or as one value with commas. */
  List<String> list(String parameter) {
    List<String> values = new ArrayList<>();
    for (Xpp3Dom child : children(parameter)) {
      values.add(valueOf(child));
    }
    if (values.isEmpty() && text(parameter) != null) {
      values.addAll(Arrays.asList(text(parameter).split("\\s*,\\s*")));
    }
    values.removeIf(value -> value == null || value.isEmpty());
    return values;
  }

  /** Adds to a parameter after a space. What the user wrote is left for Maven to evaluate. */
  void append(String parameter, String addition) {
    // An undefined ${property} is null on its own, but stays as it is inside a longer text.
    boolean isEmpty = text(parameter) == null;
    edit(
        parameter,
        element -> element.setValue((isEmpty ? "" : element.getValue() + " ") + addition));
  }

  /** Adds to a list. One that is written as a text becomes elements. */
  void addItems(String parameter, List<?> additions) {
    List<Object> items = new ArrayList<>();
    if (children(parameter).length == 0) {
      items.addAll(list(parameter));
    }
    items.addAll(additions);
    set(parameter, null);
    for (Object item : items) {
      Xpp3Dom child = new Xpp3Dom("item");
      child.setValue(item.toString());
      edit(parameter, element -> element.addChild(child));
    }
  }

  void set(String parameter, String value) {
    edit(parameter, element -> element.setValue(value));
  }

  /** Changes a parameter in a copy that is this execution's alone. */
  private void edit(String parameter, Consumer<Xpp3Dom> change) {
    Xpp3Dom configuration = new Xpp3Dom(execution.getConfiguration());
    if (configuration.getChild(parameter) == null) {
      configuration.addChild(new Xpp3Dom(parameter));
    }
    change.accept(configuration.getChild(parameter));
    execution.setConfiguration(configuration);
  }

  Xpp3Dom[] children(String parameter) {
    Xpp3Dom element = execution.getConfiguration().getChild(parameter);
    return element == null ? new Xpp3Dom[0] : element.getChildren();
  }

  /** Null if the element is empty, an undefined property, or an object of Maven's. */
  String valueOf(Xpp3Dom element) {
    if (element == null) {
      return null;
    }
    try {
      Object value = evaluator.evaluate(element.getValue());
      if (value == null) {
        value = evaluator.evaluate(element.getAttribute("default-value"));
      }
      boolean isPlain = value instanceof Comparable && !(value instanceof Artifact);
      return isPlain ? value.toString() : null;
    } catch (ExpressionEvaluationException e) {
      throw new IllegalArgumentException("cannot evaluate <" + element.getName() + ">", e);
    }
  }
}
