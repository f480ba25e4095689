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

  /** The outermost parent that has the plugin and lists a module. Null if there is none. */
  static MavenProject aggregatorAbove(MavenProject module, String plugin) {
    MavenProject outermost = null;
    for (MavenProject above = module.getParent(); isLocal(above); above = above.getParent()) {
      if (above.getPlugin(plugin) != null && lists(above, module)) {
        outermost = above;
      }
    }
    return outermost;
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
