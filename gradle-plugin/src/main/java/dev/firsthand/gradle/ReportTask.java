package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.util.Map;
import org.gradle.api.tasks.UntrackedTask;

/** Follows every test task, prints the report and writes its files. It never fails a build. */
@UntrackedTask(because = "what it prints is its result")
public abstract class ReportTask extends FirsthandTask {
  static final String JSON = "report.json";

  /** Called by Gradle. */
  public ReportTask() {}

  @Override
  void execute(Subject subject) throws FirsthandException {
    try {
      Tally tally = subject.tally(false);
      boolean follows = tally.hasTests || tally.skips && !subject.isRequested(Wiring.REPORT);
      if (!follows || isDue(subject, tally)) {
        report(subject);
      }
    } catch (RuntimeException | LinkageError e) {
      getLogger().info("Firsthand cannot report", e);
      giveUp(subject, e + "; run with --info for details");
    }
  }

  @Override
  void giveUp(Subject subject, String reason) {
    getLogger().warn("Firsthand: no report: " + reason);
  }

  /** Says why not. */
  private static boolean isDue(Subject subject, Tally tally) throws FirsthandException {
    if (tally.partial != null) {
      subject.say(tally.partial + ", so there is no report; the last full one is kept");
      return false;
    }
    deleteFiles(subject);
    if (tally.failed && !subject.isRequested(Wiring.REPORT)) {
      String advice =
          tally.hasRecorded() ? "; `gradle firsthandReport` shows what was recorded" : "";
      subject.say("no report, as the build failed" + advice);
    } else if (tally.fault != null) {
      subject.warn("not recording: " + tally.fault);
    } else if (!tally.hasRecorded()) {
      sayWhyEmpty(subject, tally.skips);
    } else {
      return true;
    }
    return false;
  }

  private static void sayWhyEmpty(Subject subject, boolean skips) {
    String cause =
        skips ? "tests are skipped" : subject.hasCode() ? "no tests ran" : "there is no code";
    subject.say("nothing to record, as " + cause);
  }

  private static void report(Subject subject) throws FirsthandException {
    if (!subject.hasCode()) {
      subject.say("nothing to report, as there is no code");
      return;
    }
    if (!subject.hasData()) {
      throw new FirsthandException("nothing is recorded; run `gradle test`");
    }
    Module leader = subject.leader;
    String misplaced = subject.misplacedFiles();
    if (misplaced != null) {
      subject.warn(misplaced);
    }
    for (Module module : subject.members) {
      if (!module.application.isCompiled() && module.application.isWritten()) {
        subject.warn(module.path + " is left out, as it is not compiled; run `gradle classes`");
      }
    }
    Arguments outputs =
        leader
            .settings
            .extent()
            .option("json", new File(leader.data, JSON))
            .option("html", leader.settings.skipHtml ? null : leader.html);
    for (Map.Entry<String, File> export : leader.exports.entrySet()) {
      File file = export.getValue();
      if (!isExec(export) || subject.execFiles().claim(file.toPath())) {
        outputs.option(Settings.option(export.getKey()), file);
      }
    }
    Output report = subject.analyse("report", outputs);
    if (leader.scheduled.contains(Wiring.CHECK) && leader.hasRules()) {
      subject.holdBack(report);
    } else {
      subject.print(report);
    }
  }

  /** If this build writes none, no script should take the last one's files for its own. */
  private static void deleteFiles(Subject subject) throws FirsthandException {
    Module leader = subject.leader;
    new File(leader.data, JSON).delete();
    new File(leader.data, CheckTask.JSON).delete();
    for (Map.Entry<String, File> export : leader.exports.entrySet()) {
      File file = export.getValue();
      // The Markdown file may be a CI job's summary, which others write to as well.
      boolean ours =
          isExec(export)
              ? subject.execFiles().hasClaimed(file.toPath())
              : !export.getKey().equals("markdown");
      if (ours && file.isFile() && !subject.reads(file)) {
        file.delete();
      }
    }
  }

  private static boolean isExec(Map.Entry<String, File> export) {
    return export.getKey().equals("jacocoExec");
  }
}
