package dev.firsthand.gradle;

import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.util.GradleVersion;

/** Records the tests of a project and of all its subprojects, reports, and checks the rules. */
public final class FirsthandPlugin implements Plugin<Project> {
  /** Called by Gradle. */
  public FirsthandPlugin() {}

  @Override
  public void apply(Project project) {
    if (GradleVersion.current().getBaseVersion().compareTo(GradleVersion.version("8.3")) < 0) {
      throw new GradleException("Firsthand needs Gradle 8.3 or newer; upgrade Gradle");
    }
    Wiring wiring = Wiring.of(project.getRootProject());
    FirsthandExtension settings = wiring.cover(project);
    for (Project child : project.getChildProjects().values()) {
      child.getPluginManager().apply(FirsthandPlugin.class);
      FirsthandExtension.of(child).inherit(settings);
    }
  }
}
