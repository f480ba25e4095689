package dev.firsthand.maven;

import dev.firsthand.maven.ModuleState.Progress;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Fails unless what was last recorded meets the rules. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends GateMojo {
  /** Called by Maven. */
  public CheckMojo() {}

  @Override
  void perform() throws MojoFailureException {
    if (isSkipped()) {
      return;
    }
    Spelling.check(this);
    if (isBound() && state().progress() == Progress.ABSENT) {
      state().partial = TestExecution.anyLeftOut(session);
    }
    onceForAll(this::check);
  }

  private void check() throws MojoFailureException {
    if (!hasAnyRules()) {
      throw new MojoFailureException(
          "Firsthand: there is no rule to check; set one, such as minDirectApiCoverage, in the"
              + " plugin's own <configuration> or with -Dfirsthand.minDirectApiCoverage=70%");
    }
    judge(!isBound());
  }
}
