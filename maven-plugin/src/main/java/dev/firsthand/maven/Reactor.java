package dev.firsthand.maven;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** How the modules that Maven was asked to build relate to the project as a whole. */
final class Reactor {
  private Reactor() {}

  /** The POM that Maven was started on, even if {@code -pl} leaves it out. */
  static MavenProject top(MavenSession session) {
    return session.getAllProjects().stream()
        .filter(MavenProject::isExecutionRoot)
        .findFirst()
        .orElse(session.getTopLevelProject());
  }

  /** The folder that holds all modules. It lies above the top POM if that lists {@code ../a}. */
  static Path root(MavenSession session) {
    Path top = folderOf(top(session));
    Path root = top;
    for (MavenProject module : session.getAllProjects()) {
      while (root != null && !folderOf(module).startsWith(root)) {
        root = root.getParent();
      }
    }
    return root == null ? top : root;
  }

  /** As with {@code -pl} or {@code -rf}, or when Maven is started in a module's folder. */
  static boolean isPartial(MavenSession session, String plugin) {
    if (session.getProjects().size() < session.getAllProjects().size()) {
      return true;
    }
    MavenProject top = top(session);
    for (MavenProject above = top.getParent(); isLocal(above); above = above.getParent()) {
      if (above.getPlugin(plugin) != null && lists(above, top)) {
        return true;
      }
    }
    return false;
  }

  /** Those of the command line, or else the top POM's default. */
  static List<String> goals(MavenSession session) {
    String usual = top(session).getDefaultGoal();
    boolean hasOwn = !session.getGoals().isEmpty() || usual == null;
    return hasOwn ? session.getGoals() : Arrays.asList(usual.trim().split("\\s+"));
  }

  /** Whether the build goes through a phase. */
  static boolean reaches(MavenSession session, String phase) {
    return goals(session).stream()
        .anyMatch(goal -> goal.equals(phase) || Phases.isAfter(goal, phase));
  }

  /** Whether its parent is a POM in the same checkout that has modules. */
  static boolean hasLocalParent(MavenProject module) {
    return isLocal(module.getParent()) && !module.getParent().getModules().isEmpty();
  }

  /** In Maven 4, {@code putIfAbsent} does not reach the model. */
  static void defineIfAbsent(MavenProject module, String name, String value) {
    module.getProperties().setProperty(name, module.getProperties().getProperty(name, value));
  }

  static Path folderOf(MavenProject module) {
    return module.getBasedir().toPath().normalize();
  }

  private static boolean isLocal(MavenProject pom) {
    return pom != null && pom.getFile() != null;
  }

  /** A module is listed by its folder or its POM, or lies inside one that is. */
  private static boolean lists(MavenProject aggregator, MavenProject module) {
    Path pom = module.getFile().toPath().normalize();
    return aggregator.getModules().stream()
        .anyMatch(name -> pom.startsWith(folderOf(aggregator).resolve(name).normalize()));
  }
}
