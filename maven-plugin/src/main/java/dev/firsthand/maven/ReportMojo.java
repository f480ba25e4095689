package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Prints the report of what was last recorded, and writes its files. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class ReportMojo extends FirsthandMojo {
  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  /** Called by Maven. */
  public ReportMojo() {}

  @Override
  public void execute() {
    // As part of a build it shows only that build's tests; the record goal has said why not.
    boolean bound = execution.getSource() != MojoExecution.Source.CLI;
    boolean nothingNew = progress() == Progress.WAITING || progress() == Progress.INCOMPLETE;
    if (bound && nothingNew || leavesModuleAlone()) {
      return;
    }
    try {
      if (hasData()) {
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
