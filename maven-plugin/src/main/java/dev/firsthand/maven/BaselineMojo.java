package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes down the gaps of what was last recorded, so that only new ones fail a rule. */
@Mojo(name = "baseline", threadSafe = true)
public final class BaselineMojo extends GateMojo {
  /** Only takes out the gaps that have been closed, and adds none. */
  @Parameter(property = "firsthand.prune", defaultValue = "false")
  private boolean prune;

  /** Called by Maven. */
  public BaselineMojo() {}

  @Override
  void perform() throws MojoFailureException {
    unlessSkipped(this::write);
  }

  private void write() throws MojoFailureException {
    if (isEmpty()) {
      say("no baseline, as there is no code");
      return;
    }
    reportIfDue();
    try {
      requireCompleteData();
      if (anyModule(state -> state.awaitsIntegrationTests)) {
        throw new FirsthandException(
            "the integration tests have not run; run `mvn verify " + goal("baseline") + "`");
      }
      Arguments file = new Arguments().option("baseline", baselineFile()).flag("prune", prune);
      print(analyse("baseline", file));
    } catch (FirsthandException e) {
      throw new MojoFailureException("Firsthand: no baseline: " + e.getMessage());
    }
  }
}
