package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.maven.ModuleState.Progress;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Prints the report of what was last recorded, and writes its files. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends ReportingMojo {
  /** Called by Maven. */
  public ReportMojo() {}

  @Override
  void perform() throws MojoFailureException {
    if ((isInWholeBuild() || !hasNothingNew()) && !isSkipped()) {
      onceForAll(() -> quietly(this::show));
    }
  }

  /** As part of a build it shows only that build's tests; the record goal says why not. */
  private boolean hasNothingNew() {
    return isBound() && state().progress() != Progress.ABSENT && !isReportDue();
  }

  private void show() throws FirsthandException {
    if (hasNothingNew()) {
      return;
    }
    if (leavesModulesOut()) {
      say("no report, as " + state().partial + "; ask for it in the top folder, of all modules");
    } else if (hasData()) {
      report();
    } else {
      say("nothing is recorded in " + reportFolder() + "; run `mvn " + goal("record") + " test`");
    }
  }
}
