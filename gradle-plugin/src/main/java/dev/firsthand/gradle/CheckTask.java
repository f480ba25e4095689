package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import dev.firsthand.launcher.Verdict;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.VerificationException;

/** Holds the tests of this build against the rules. The command line judges. */
@UntrackedTask(because = "what it prints is its result")
public abstract class CheckTask extends FirsthandTask {
  static final String JSON = "check.json";

  /** Called by Gradle. */
  public CheckTask() {}

  @Override
  void execute(Subject subject) throws FirsthandException {
    String why;
    try {
      Tally tally = subject.tally(true);
      why = tally.failed ? null : whyLetOff(subject, tally);
      if (!tally.failed && why == null) {
        enforce(subject, tally);
      }
    } finally {
      subject.release(Collections.emptyList());
    }
    if (why != null) {
      subject.say(why);
    }
  }

  private void enforce(Subject subject, Tally tally) throws FirsthandException {
    Module leader = subject.leader;
    new File(leader.data, JSON).delete();
    tally.requireComplete();
    List<Module> stricter =
        subject.members.stream()
            .filter(it -> it.settings.hasRules() && !it.settings.judgesLike(leader.settings))
            .filter(it -> it.application.isCompiled())
            .collect(Collectors.toList());
    List<String> failures = new ArrayList<>();
    if (leader.hasRules() || stricter.isEmpty()) {
      judge(
          subject,
          leader,
          new Arguments().flag("allow-unmatched", subject.isOneOfSeveral()),
          failures);
    }
    for (Module module : stricter) {
      Arguments own = new Arguments().each("only-classes", module.application.existingClasses());
      judge(subject, module, own.flag("allow-unmatched", true), failures);
    }
    if (!failures.isEmpty()) {
      throw new VerificationException(Subject.asOne(failures));
    }
  }

  /** Checks the rules of one project: the leader's on all classes, a member's on its own. */
  private void judge(Subject subject, Module module, Arguments arguments, List<String> failures)
      throws FirsthandException {
    Module leader = subject.leader;
    File json = new File(module.data, JSON);
    json.delete();
    boolean baseline = leader.baselineIsNamed || leader.baseline.exists();
    arguments
        .and(module.settings.rules())
        .and(module.settings.extent())
        .option("baseline", baseline ? leader.baseline : null)
        .option("json", json)
        .option("bundle", module.name);
    if (module == leader) {
      // Written again, now with the verdict.
      arguments
          .option("html", leader.settings.skipHtml ? null : leader.html)
          .option("markdown", leader.exports.get("markdown"));
    }
    if (subject.holdsReport()) {
      arguments.flag("report", true);
      // Without pages, the summary points to this file.
      File reportJson = new File(leader.data, ReportTask.JSON);
      arguments.option("report-json", leader.settings.skipHtml ? reportJson : null);
    }
    Output output = subject.analyse("check", module.settings, arguments);
    Verdict verdict = new Verdict(output, module == leader ? null : module.path);
    subject.relayWarnings(output);
    subject.release(verdict.report);
    String text = Subject.asOne(verdict.lines);
    if (verdict.passed) {
      getLogger().lifecycle(text);
    } else if (module.settings.haltOnFailure) {
      failures.add(text);
    } else {
      getLogger().warn(text);
    }
  }

  @Override
  void giveUp(Subject subject, String reason) {
    String message = "Firsthand: the rules cannot be checked: " + reason;
    if (subject == null || subject.leader.settings.haltOnFailure) {
      throw new VerificationException(message);
    }
    getLogger().warn(message);
  }

  /** Null if the rules must be checked. As part of {@code check}, leaving tests out passes. */
  private static String whyLetOff(Subject subject, Tally tally) {
    boolean bound =
        subject.members.stream().anyMatch(module -> module.scheduled.contains("check"))
            && !subject.isRequested(Wiring.CHECK);
    if (tally.partial != null) {
      return bound ? "rules not evaluated, as " + tally.partial : null;
    } else if (bound && tally.skips && !tally.hasRecorded() && tally.fault == null) {
      return "rules not evaluated, as the build skips the tests";
    }
    return subject.hasCode() ? null : "no rules to check, as there is no code";
  }
}
