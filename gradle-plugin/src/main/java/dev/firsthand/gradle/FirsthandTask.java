package dev.firsthand.gradle;

import dev.firsthand.launcher.FirsthandException;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Runs the command line on what a project, or a whole build, has recorded. */
@UntrackedTask(because = "what it prints is its result, and it is quicker than a fingerprint")
public abstract class FirsthandTask extends DefaultTask {
  private Provider<BuildState> service;
  private String projectPath;

  FirsthandTask() {}

  final void connect(Provider<BuildState> service, String projectPath) {
    this.service = service;
    this.projectPath = projectPath;
  }

  /** The JaCoCo data that the build names. It may be made by other tasks. */
  @Internal
  protected abstract ConfigurableFileCollection getJacocoFiles();

  /** The data folders of other machines. */
  @Internal
  protected abstract ConfigurableFileCollection getShards();

  /** Does the work. Called only in a leader, and only if some project is not skipped. */
  abstract void execute(Subject subject) throws FirsthandException;

  /** Something kept the task from doing its work. Unless overridden, that fails the build. */
  void giveUp(Subject subject, String reason) {
    throw new GradleException("Firsthand: " + reason);
  }

  /** Called by Gradle. */
  @TaskAction
  public final void run() {
    BuildState build = service.get();
    Layout layout = build.layout();
    Module own = layout.modules.get(projectPath);
    if (layout.fault != null) {
      if (build.isNew(getName() + layout.fault)) {
        giveUp(null, layout.fault);
      }
    } else if (!own.leader.equals(projectPath)) {
      if (!own.skipped && !layout.modules.get(own.leader).scheduled.contains(getName())) {
        String task = own.leader.replaceFirst(":?$", ":") + getName();
        throw new GradleException(
            "Firsthand: " + projectPath + " is part of a whole build; run " + task + " for it");
      }
    } else {
      lead(
          new Subject(
              build, own, getJacocoFiles().getFiles(), getShards().getFiles(), getLogger()));
    }
  }

  private void lead(Subject subject) {
    try {
      if (subject.members.isEmpty()) {
        subject.say("skipped");
      } else {
        execute(subject);
      }
    } catch (FirsthandException e) {
      giveUp(subject, e.getMessage());
    }
  }
}
