package dev.firsthand.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.project.DefaultProjectBuildingRequest;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuilder;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectBuildingRequest;
import org.apache.maven.project.ProjectBuildingResult;

/** The modules of the whole project, also where Maven is started in the folder of one. */
final class AllModules {
  /** With those that this build leaves out. */
  List<MavenProject> projects;

  /** The POM that lists them. */
  MavenProject top;

  /** False if there are others, whose POMs were not read. */
  boolean isComplete;

  /** As with {@code -pl} or {@code -rf}, or in a module's folder. */
  final boolean leavesSomeOut;

  private final MavenProject aggregator;

  /** Knows those that Maven has read. */
  AllModules(MavenSession session, String plugin) {
    projects = session.getAllProjects();
    top = Reactor.top(session);
    aggregator = Reactor.aggregatorAbove(top, plugin);
    isComplete = aggregator == null;
    leavesSomeOut = !isComplete || session.getProjects().size() < projects.size();
  }

  /** Reads the other POMs, if there are any. */
  void complete(MavenSession session, ProjectBuilder builder) throws ProjectBuildingException {
    if (isComplete) {
      return;
    }
    ProjectBuildingRequest request =
        new DefaultProjectBuildingRequest(session.getProjectBuildingRequest());
    request.setProject(null);
    request.setResolveDependencies(false);
    List<MavenProject> all = new ArrayList<>(projects);
    for (ProjectBuildingResult result :
        builder.build(Collections.singletonList(aggregator.getFile()), true, request)) {
      if (!all.contains(result.getProject())) {
        all.add(result.getProject());
      }
    }
    top = all.get(all.indexOf(aggregator));
    projects = all;
    isComplete = true;
  }

  /** Of what profiles, properties and settings have made of the POMs, as far as tests can tell. */
  String digestOfModels() {
    Set<String> models = new TreeSet<>();
    for (MavenProject module : projects) {
      Set<String> profiles = new TreeSet<>();
      module.getInjectedProfileIds().values().forEach(profiles::addAll);
      StringBuilder model = new StringBuilder(module.getId()).append(profiles);
      List<Dependency> dependencies = new ArrayList<>(module.getDependencies());
      if (module.getDependencyManagement() != null) {
        dependencies.addAll(module.getDependencyManagement().getDependencies());
      }
      for (Dependency dependency : dependencies) {
        model.append(' ').append(dependency.getManagementKey());
        model.append(':').append(dependency.getVersion()).append(':').append(dependency.getScope());
      }
      models.add(UUID.nameUUIDFromBytes(model.toString().getBytes(UTF_8)).toString());
    }
    return UUID.nameUUIDFromBytes(models.toString().getBytes(UTF_8)).toString();
  }

  /** The folder that holds all modules. It lies above the top POM if that lists {@code ../a}. */
  Path root() {
    Path root = Reactor.folderOf(top);
    for (MavenProject module : projects) {
      while (root != null && !Reactor.folderOf(module).startsWith(root)) {
        root = root.getParent();
      }
    }
    return root == null ? Reactor.folderOf(top) : root;
  }
}
