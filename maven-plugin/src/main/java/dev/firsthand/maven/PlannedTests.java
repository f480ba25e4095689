package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.ConfigurationContainer;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.InvalidPluginDescriptorException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoNotFoundException;
import org.apache.maven.plugin.PluginDescriptorParsingException;
import org.apache.maven.plugin.PluginNotFoundException;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The executions of Surefire and Failsafe that a POM has, for a build that does not start them. */
final class PlannedTests {
  private static final String GROUP = "org.apache.maven.plugins:";

  private final Module module;
  private final MavenSession session;
  private final List<TestExecution> found = new ArrayList<>();

  private PlannedTests(Module module) {
    this.module = module;
    session = module.maven.sessionOf(module.project);
  }

  static List<TestExecution> of(Module module) throws FirsthandException {
    PlannedTests planned = new PlannedTests(module);
    planned.defineProperties();
    planned.add("maven-surefire-plugin", "test");
    planned.add("maven-failsafe-plugin", "integration-test");
    return planned.found;
  }

  /** What maven-toolchains-plugin would ask of a JDK. Empty if the POM does not use it. */
  static Xpp3Dom[] toolchainOf(MavenProject project) {
    return Configuration.parametersOf(project.getPlugin(GROUP + "maven-toolchains-plugin")).stream()
        .filter(
            parameter ->
                parameter.getName().equals("toolchains") && parameter.getChild("jdk") != null)
        .map(toolchains -> toolchains.getChild("jdk").getChildren())
        .findFirst()
        .orElse(new Xpp3Dom[0]);
  }

  /** Defines what the usual goals before the tests would have: ours, and dependency:properties. */
  private void defineProperties() throws FirsthandException {
    Reactor.defineIfAbsent(module.project, "argLine", "");
    Plugin plugin = module.project.getPlugin(GROUP + "maven-dependency-plugin");
    if (plugin != null
        && plugin.getExecutions().stream().anyMatch(run -> run.getGoals().contains("properties"))) {
      for (Artifact artifact : new Resolver(module).testDependencies()) {
        String path = artifact.getFile().getAbsolutePath();
        Reactor.defineIfAbsent(module.project, artifact.getDependencyConflictId(), path);
      }
    }
  }

  private void add(String artifact, String goal) throws FirsthandException {
    Plugin plugin = module.project.getPlugin(GROUP + artifact);
    if (plugin == null) {
      return;
    }
    MojoDescriptor descriptor = descriptorOf(plugin, goal);
    for (PluginExecution execution : plugin.getExecutions()) {
      if (execution.getGoals().contains(goal)) {
        found.add(plan(descriptor, execution.getId(), execution));
      }
    }
    // As in `mvn failsafe:integration-test`.
    found.add(plan(descriptor, "default-cli", plugin));
  }

  private MojoDescriptor descriptorOf(Plugin plugin, String goal) throws FirsthandException {
    try {
      return module.maven.plugins.getMojoDescriptor(
          plugin,
          goal,
          module.project.getRemotePluginRepositories(),
          session.getRepositorySession());
    } catch (InvalidPluginDescriptorException
        | MojoNotFoundException
        | PluginDescriptorParsingException
        | PluginNotFoundException
        | PluginResolutionException e) {
      throw new FirsthandException("cannot load " + plugin.getId(), e);
    }
  }

  /** Gives each parameter the POM's value, or else its property and default, as Maven does. */
  private TestExecution plan(MojoDescriptor descriptor, String id, ConfigurationContainer pom) {
    Xpp3Dom given = configurationOf(pom);
    Xpp3Dom merged = new Xpp3Dom("configuration");
    for (PlexusConfiguration declared : descriptor.getMojoConfiguration().getChildren()) {
      Xpp3Dom fallback = new Xpp3Dom(declared.getName());
      fallback.setValue(declared.getValue(null));
      if (declared.getAttribute("default-value", null) != null) {
        fallback.setAttribute("default-value", declared.getAttribute("default-value", null));
      }
      merged.addChild(Xpp3Dom.mergeXpp3Dom(given.getChild(declared.getName()), fallback, true));
    }
    for (Xpp3Dom parameter : given.getChildren()) {
      boolean isKnown = descriptor.getParameterMap().containsKey(parameter.getName());
      if (isKnown && merged.getChild(parameter.getName()) == null) {
        merged.addChild(parameter);
      }
    }
    MojoExecution execution = new MojoExecution(descriptor, id);
    execution.setConfiguration(merged);
    return new TestExecution(session, module.project, execution, false);
  }

  /** A copy, which may be changed. */
  private static Xpp3Dom configurationOf(ConfigurationContainer container) {
    Xpp3Dom configuration = (Xpp3Dom) container.getConfiguration();
    return configuration == null ? new Xpp3Dom("configuration") : new Xpp3Dom(configuration);
  }
}
