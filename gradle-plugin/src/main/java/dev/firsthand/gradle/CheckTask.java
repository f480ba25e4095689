package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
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
    Tally tally = subject.tally(true);
    if (tally.failed || isLetOff(subject, tally)) {
      return;
    }
    if (!subject.hasCode() && tally.partial == null) {
      subject.say("no rules to check, as there is no code");
      return;
    }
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
      throw new VerificationException(String.join(System.lineSeparator(), failures));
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
    Output output = subject.analyse("check", module.settings, arguments);
    if (output.exitCode > 1 || output.out.isEmpty()) {
      throw new FirsthandException(output.summary());
    }
    subject.relayWarnings(output);
    String verdict = String.join(System.lineSeparator(), output.out);
    if (module != leader) {
      verdict =
          verdict.replaceFirst(
              "^Firsthand: ", "$0in " + Matcher.quoteReplacement(module.path) + ", ");
    }
    if (output.exitCode == 0) {
      getLogger().lifecycle(verdict);
    } else if (module.settings.haltOnFailure) {
      failures.add(verdict);
    } else {
      getLogger().warn(verdict);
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

  /** As part of {@code check}, a build that leaves tests out passes, and says so. */
  private static boolean isLetOff(Subject subject, Tally tally) {
    boolean bound = subject.members.stream().anyMatch(module -> module.scheduled.contains("check"));
    if (!bound || subject.isRequested(Wiring.CHECK)) {
      return false;
    }
    if (tally.partial != null) {
      subject.say("rules not evaluated, as " + tally.partial);
    } else if (tally.skips && !tally.hasRecorded() && tally.fault == null) {
      subject.say("rules not evaluated, as the build skips the tests");
    } else {
      return false;
    }
    return true;
  }
}
