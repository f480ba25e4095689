package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Prints the report of what was last recorded, and writes its files. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends FirsthandMojo {
  /** Called by Maven. */
  public ReportMojo() {}

  @Override
  public void execute() {
    if (leavesModuleAlone()) {
      return;
    }
    if (!hasData()) {
      say("nothing is recorded in " + data() + "; run `mvn firsthand:record test`");
      return;
    }
    try {
      report();
    } catch (FirsthandException e) {
      warn("no report: " + e.getMessage());
    }
  }
}
