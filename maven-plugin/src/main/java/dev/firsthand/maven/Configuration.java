package dev.firsthand.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The parameters of another plugin's execution, with the values that Maven is about to give it. */
final class Configuration {
  private final MojoExecution execution;
  private final PluginParameterExpressionEvaluator evaluator;

  Configuration(MavenSession session, MojoExecution execution) {
    this.execution = execution;
    this.evaluator = new PluginParameterExpressionEvaluator(session, execution);
  }

  /** Null if the parameter is unset, empty or unknown to this version of the plugin. */
  String text(String parameter) {
    String value = valueOf(execution.getConfiguration().getChild(parameter));
    return value == null || value.trim().isEmpty() ? null : value.trim();
  }

  boolean isTrue(String parameter) {
    return Boolean.parseBoolean(text(parameter));
  }

  /** Unlike {@code !isTrue}, not so for a parameter that this version of the plugin lacks. */
  boolean isFalse(String parameter) {
    return text(parameter) != null && !isTrue(parameter);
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

  /** Reads both {@code <key>value</key>} and {@code <property><name/><value/></property>}. */
  Map<String, String> map(String parameter) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Xpp3Dom child : children(parameter)) {
      boolean spelledOut = child.getName().equals("property") && child.getChild("name") != null;
      String value = valueOf(spelledOut ? child.getChild("value") : child);
      values.put(
          spelledOut ? valueOf(child.getChild("name")) : child.getName(),
          value == null ? "" : value);
    }
    return values;
  }

  /** Adds to a parameter after a space. What the user wrote is left for Maven to evaluate. */
  void append(String parameter, String addition) {
    Xpp3Dom configuration = new Xpp3Dom(execution.getConfiguration());
    if (configuration.getChild(parameter) == null) {
      configuration.addChild(new Xpp3Dom(parameter));
    }
    Xpp3Dom element = configuration.getChild(parameter);
    // An undefined ${property} is null on its own, but stays as it is inside a longer text.
    String before = text(parameter) == null ? "" : element.getValue() + " ";
    element.setValue(before + addition);
    execution.setConfiguration(configuration);
  }

  Xpp3Dom[] children(String parameter) {
    Xpp3Dom element = execution.getConfiguration().getChild(parameter);
    return element == null ? new Xpp3Dom[0] : element.getChildren();
  }

  /** Null if the element is empty or an undefined property. */
  String valueOf(Xpp3Dom element) {
    if (element == null) {
      return null;
    }
    try {
      Object value = evaluator.evaluate(element.getValue());
      if (value == null) {
        value = evaluator.evaluate(element.getAttribute("default-value"));
      }
      return value == null ? null : value.toString();
    } catch (ExpressionEvaluationException e) {
      throw new IllegalArgumentException("cannot evaluate <" + element.getName() + ">", e);
    }
  }
}
