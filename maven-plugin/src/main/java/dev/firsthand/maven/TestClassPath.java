package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.Exclusion;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** The class path that Surefire makes of a module, before it adds its provider's. */
final class TestClassPath {
  private final TestExecution tests;
  private final Configuration configuration;
  private final Resolver resolver;

  /** The module's dependencies that are not excluded. */
  final List<Artifact> artifacts;

  TestClassPath(Module module, TestExecution tests) throws FirsthandException {
    this.tests = tests;
    this.configuration = tests.configuration;
    this.resolver = new Resolver(module);
    // Maven resolves them only for a goal that asks for it.
    artifacts = new ArrayList<>(tests.hasStarted ? tests.artifacts : resolver.testDependencies());
    String scope = configuration.text("classpathDependencyScopeExclude");
    if (scope != null) {
      artifacts.removeIf(new ScopeArtifactFilter(scope)::include);
    }
    for (String pattern : configuration.list("classpathDependencyExcludes")) {
      artifacts.removeIf(artifact -> matches(pattern, artifact));
    }
  }

  List<Path> entries() throws FirsthandException {
    Set<Path> entries = new LinkedHashSet<>();
    entries.add(tests.testClasses());
    entries.add(tests.mainClassPathEntry());
    for (Artifact artifact : artifacts) {
      if (artifact.getFile() != null && artifact.getArtifactHandler().isAddedToClasspath()) {
        entries.add(artifact.getFile().toPath());
      }
    }
    for (String element : configuration.list("additionalClasspathElements")) {
      for (String entry : element.split(",")) {
        entries.add(tests.path(entry.trim()));
      }
    }
    additionalDependencies().forEach(artifact -> entries.add(artifact.getFile().toPath()));
    return new ArrayList<>(entries);
  }

  /** The first version of each wins. Surefire leaves their order to a hash map, and so do we. */
  private Collection<Artifact> additionalDependencies() throws FirsthandException {
    Map<String, Artifact> byId = new HashMap<>();
    for (Xpp3Dom element : configuration.children("additionalClasspathDependencies")) {
      for (Artifact artifact : resolver.forProject(dependency(element))) {
        byId.putIfAbsent(artifact.getDependencyConflictId(), artifact);
      }
    }
    return byId.values();
  }

  private Dependency dependency(Xpp3Dom element) {
    Dependency dependency = new Dependency();
    dependency.setGroupId(field(element, "groupId"));
    dependency.setArtifactId(field(element, "artifactId"));
    dependency.setVersion(field(element, "version"));
    dependency.setClassifier(field(element, "classifier"));
    if (field(element, "type") != null) {
      dependency.setType(field(element, "type"));
    }
    Xpp3Dom exclusions = element.getChild("exclusions");
    for (Xpp3Dom excluded : exclusions == null ? new Xpp3Dom[0] : exclusions.getChildren()) {
      Exclusion exclusion = new Exclusion();
      exclusion.setGroupId(field(excluded, "groupId"));
      exclusion.setArtifactId(field(excluded, "artifactId"));
      dependency.addExclusion(exclusion);
    }
    return dependency;
  }

  private String field(Xpp3Dom element, String name) {
    return configuration.valueOf(element.getChild(name));
  }

  /** The pattern is {@code group:artifact} or a longer start of the id, with {@code *} in it. */
  private static boolean matches(String pattern, Artifact artifact) {
    String regex = Pattern.quote(pattern).replace("*", "\\E[^:]*\\Q");
    return artifact.getId().matches(regex + "(:.*)?");
  }
}
