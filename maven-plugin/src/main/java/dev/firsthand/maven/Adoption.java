package dev.firsthand.maven;

import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;

/**
 * Gives an aggregator's block to the modules that do not inherit from it.
 *
 * <p>Maven builds such an aggregator last, when no goal of it can record anything. With {@code
 * <extensions>true</extensions>} in the block, it calls this before it builds any module.
 */
public final class Adoption extends AbstractMavenLifecycleParticipant {
  private static final String PLUGIN = "dev.firsthand:firsthand-maven-plugin";

  /** Called by Maven. */
  public Adoption() {}

  @Override
  public void afterProjectsRead(MavenSession session) {
    for (MavenProject aggregator : session.getAllProjects()) {
      Plugin block = aggregator.getPlugin(PLUGIN);
      if (block != null && block.isExtensions() && aggregator.getCollectedProjects() != null) {
        for (MavenProject module : aggregator.getCollectedProjects()) {
          if (module.getPlugin(PLUGIN) == null) {
            module.getBuild().addPlugin(block.clone());
            module.getBuild().flushPluginMap();
          }
        }
      }
    }
  }
}
