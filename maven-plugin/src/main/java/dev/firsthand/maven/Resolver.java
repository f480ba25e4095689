package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Build;
import org.apache.maven.model.Dependency;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionRequest;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Asks Maven for artifacts, in the repositories of one module. */
final class Resolver {
  private final Module module;
  private final RepositorySystemSession session;

  Resolver(Module module) {
    this.module = module;
    this.session = module.maven.session.getRepositorySession();
  }

  /** {@code group:artifact}. */
  static String nameOf(Artifact artifact) {
    return artifact.getGroupId() + ":" + artifact.getArtifactId();
  }

  static List<Facts> describe(Collection<Artifact> artifacts) {
    List<Facts> described = new ArrayList<>();
    for (Artifact artifact : artifacts) {
      Facts facts = new Facts().with("name", nameOf(artifact)).with("file", artifact.getFile());
      described.add(facts.with("version", artifact.getBaseVersion()));
    }
    return described;
  }

  /**
   * What Surefire may add, by {@code group:artifact:version}. If it needs one that is missing, it
   * says so itself.
   */
  List<Facts> describe(String coordinates) {
    String[] parts = coordinates.split(":");
    Dependency dependency = new Dependency();
    dependency.setGroupId(parts[0]);
    dependency.setArtifactId(parts[1]);
    dependency.setVersion(parts[2]);
    try {
      return describe(
          parts[0].startsWith("org.apache.maven") ? forPlugin(dependency) : forProject(dependency));
    } catch (FirsthandException e) {
      module.maven.log.debug(e);
      return Collections.emptyList();
    }
  }

  /** A dependency, with all that it needs at run time. */
  List<Artifact> forProject(Dependency dependency) throws FirsthandException {
    return resolve(dependency, module.project.getRemoteProjectRepositories());
  }

  /** Likewise, from the repositories of plugins. */
  List<Artifact> forPlugin(Dependency dependency) throws FirsthandException {
    return resolve(dependency, module.project.getRemotePluginRepositories());
  }

  private List<Artifact> resolve(Dependency dependency, List<RemoteRepository> repositories)
      throws FirsthandException {
    // Not as the root, whose optional dependencies would be taken too.
    CollectRequest graph = new CollectRequest();
    graph.addDependency(
        RepositoryUtils.toDependency(dependency, session.getArtifactTypeRegistry()));
    graph.setRepositories(repositories);
    DependencyRequest request = new DependencyRequest(graph, (node, parents) -> isForRunTime(node));
    List<Artifact> artifacts = new ArrayList<>();
    try {
      for (ArtifactResult result :
          module.maven.repositories.resolveDependencies(session, request).getArtifactResults()) {
        artifacts.add(RepositoryUtils.toArtifact(result.getArtifact()));
      }
    } catch (DependencyResolutionException e) {
      throw new FirsthandException("cannot resolve " + dependency.getManagementKey(), e);
    }
    return artifacts;
  }

  private static boolean isForRunTime(DependencyNode node) {
    return node.getDependency() == null
        || node.getDependency().getScope().matches("|compile|runtime");
  }

  /**
   * The module's dependencies as its tests get them. Maven finds another module of the build only
   * after compiling it in the same run, so those are filled in here.
   */
  Set<Artifact> testDependencies() throws FirsthandException {
    MavenProject project = module.project;
    DependencyResolutionRequest request = new DefaultDependencyResolutionRequest(project, session);
    request.setResolutionFilter(
        (node, parents) ->
            node.getArtifact() == null
                || moduleOf(RepositoryUtils.toArtifact(node.getArtifact())) == null);
    DependencyNode root;
    try {
      root = module.maven.projectDependencies.resolve(request).getDependencyGraph();
    } catch (org.apache.maven.project.DependencyResolutionException e) {
      throw new FirsthandException(
          "cannot resolve the dependencies of " + project.getArtifactId(), e);
    }
    Set<Artifact> artifacts = new LinkedHashSet<>();
    List<String> trail = Collections.singletonList(project.getArtifact().getId());
    RepositoryUtils.toArtifacts(artifacts, root.getChildren(), trail, null);
    for (Artifact artifact : artifacts) {
      MavenProject maker = moduleOf(artifact);
      if (maker != null) {
        Build build = maker.getBuild();
        boolean isTestJar = "tests".equals(artifact.getClassifier());
        artifact.setFile(
            new File(isTestJar ? build.getTestOutputDirectory() : build.getOutputDirectory()));
      }
    }
    return artifacts;
  }

  /** The module of this build that makes an artifact, or null. */
  private MavenProject moduleOf(Artifact artifact) {
    for (MavenProject other : module.maven.session.getProjects()) {
      if (nameOf(other.getArtifact()).equals(nameOf(artifact))
          && other.getVersion().equals(artifact.getBaseVersion())) {
        return other;
      }
    }
    return null;
  }
}
