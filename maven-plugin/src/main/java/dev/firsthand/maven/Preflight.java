package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/** Shows all POMs to the command line, once, before most of their modules are built. */
final class Preflight {
  private final Maven maven;
  private final List<Facts> described = new ArrayList<>();
  private boolean hasRules;

  private boolean hasAsked;
  private String mistake;
  private boolean holdsPublishing;

  Preflight(Maven maven) {
    this.maven = maven;
    for (MavenProject project : maven.session.getProjects()) {
      Facts settings = Configuration.declaredIn(project, maven);
      hasRules |= settings.hasRules() && !settings.isOn("skip");
      Set<String> properties = project.getProperties().stringPropertyNames();
      Facts module = new Facts().with("settings", settings).with("pom_properties", properties);
      described.add(module.and(Switches.of(maven.session, project)));
    }
    hasRules &= !Firsthand.skippedByEnvironment();
    if (hasRules) {
      maven.buildCache.refuseEntriesWithoutRecording();
    }
  }

  /** A misspelt rule fails the build before its tests. */
  synchronized void requireNoMistake(Module module) throws MojoFailureException {
    ask(module);
    if (mistake != null) {
      throw new MojoFailureException(mistake);
    }
  }

  synchronized boolean holdsPublishing(Module module) {
    if (hasRules && maven.session.getAllProjects().size() > 1) {
      ask(module);
      return holdsPublishing;
    }
    return false;
  }

  private void ask(Module module) {
    try {
      if (!hasAsked) {
        hasAsked = true;
        Reply reply = maven.ask(module, "configure", described, new Facts());
        mistake = reply.failure;
        holdsPublishing = reply.holdsPublishing || mistake != null;
      }
    } catch (FirsthandException e) {
      // The goals say so, if they have anything to do.
      holdsPublishing = true;
    }
  }
}
