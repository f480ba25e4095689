package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.maven.ModuleState.Progress;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Prints the report of what was last recorded, and writes its files. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends FirsthandMojo {
  /** Called by Maven. */
  public ReportMojo() {}

  @Override
  public void execute() throws MojoFailureException {
    if (!(hasNothingNew() && !wholeBuild) && !isSkipped()) {
      onceForAll(this::show);
    }
  }

  /** As part of a build it shows only that build's tests; the record goal has said why not. */
  private boolean hasNothingNew() {
    return isBound() && state().progress() != Progress.ABSENT && !isReportDue();
  }

  private void show() {
    if (hasNothingNew()) {
      return;
    }
    try {
      if (wholeBuild && whole == null) {
        say("no report, as " + state().partial);
      } else if (hasData()) {
        report();
      } else {
        say("nothing is recorded in " + data() + "; run `mvn " + goal("record") + " test`");
      }
    } catch (FirsthandException e) {
      warn("no report: " + e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      getLog().debug(e);
      warn("no report: " + e + "; run with -X for details");
    }
  }
}
