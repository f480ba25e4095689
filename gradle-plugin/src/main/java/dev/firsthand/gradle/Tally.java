package dev.firsthand.gradle;

import dev.firsthand.launcher.FirsthandException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.gradle.tooling.events.task.TaskFailureResult;
import org.gradle.tooling.events.task.TaskOperationResult;
import org.gradle.tooling.events.task.TaskSkippedResult;

/**
 * How far this build's tests got in some projects. Taking it brings their data folders up to date,
 * and doing so twice is harmless.
 */
final class Tally {
  private final BuildState build;
  private final Subject subject;
  private final List<Module> members;

  /** The paths of the test tasks that have a recording from this build, or reuse one. */
  private final Set<String> recorded = new HashSet<>();

  private boolean schedulesDefaultTests;

  /** Whether the build has any test task that we would record. */
  boolean hasTests;

  /** Whether tests failed, or a failure kept the build from getting to them. */
  boolean failed;

  /** Whether the build script skips some test task. */
  boolean skips;

  /** Why this is not the whole suite, or null. */
  String partial;

  /** Why tests were not recorded, or null. */
  String fault;

  /**
   * @param forRules whether all tests of {@code check} are needed, and all from this build
   */
  Tally(BuildState build, Subject subject, boolean forRules) throws FirsthandException {
    this.build = build;
    this.subject = subject;
    this.members = subject.members;
    List<String> paths = new ArrayList<>();
    for (Module module : members) {
      skips |= module.disablesTests;
      for (Module.TestTask task : module.tests.values()) {
        if (module.schedules(task)) {
          paths.add(task.path);
          schedulesDefaultTests |= task.isDefault();
        }
      }
    }
    hasTests = !paths.isEmpty();
    boolean anyFailure = build.await(paths);
    for (Module module : members) {
      for (Module.TestTask task : module.tests.values()) {
        if (module.schedules(task)) {
          collect(module, task, anyFailure);
        }
      }
    }
    // Unit tests start over, as runs of earlier builds may be out of date. Other tests add to them.
    boolean startsOver = forRules || schedulesDefaultTests;
    boolean takesPart = subject.hasShards() || hasTests && subject.leader.settings.recordPartial;
    if (partial == null && !takesPart) {
      partial = whatIsMissing(startsOver, forRules);
    }
    if (hasTests ? startsOver && partial == null : subject.hasOnlyForeignShards()) {
      forgetEarlierRuns();
    }
  }

  boolean hasRecorded() {
    return !recorded.isEmpty();
  }

  /** Refuses data that lacks tests which the projects have. */
  void requireComplete() throws FirsthandException {
    String reason = subject.misplacedFiles();
    if (reason != null) {
      throw new FirsthandException(reason);
    } else if (failed) {
      throw new FirsthandException("the build failed before all tests had passed");
    } else if (fault != null) {
      throw new FirsthandException(fault);
    } else if (partial != null) {
      throw new FirsthandException(partial + "; run all tests");
    } else if (!hasRecorded() && !subject.hasShards()) {
      String others = subject.isOneOfSeveral() ? ", or wholeBuild if other projects test it" : "";
      throw new FirsthandException(
          "this build ran no tests; add some, or set skip for this project" + others);
    }
  }

  private void collect(Module module, Module.TestTask task, boolean anyFailure)
      throws FirsthandException {
    TaskOperationResult result = build.resultOf(task.path);
    TestRun run = build.runs.get(task.path);
    failed |= result instanceof TaskFailureResult || result == null && anyFailure;
    if (result instanceof TaskSkippedResult) {
      skips |= !((TaskSkippedResult) result).getSkipMessage().equals("NO-SOURCE");
      module.runs().forget(task.run);
    } else if (run != null && run.partial != null) {
      partial = run.partial;
    } else if (run != null && run.collect()) {
      recorded.add(task.path);
    } else if (run != null && run.fault != null) {
      fault = fault == null ? run.fault : fault;
      module.runs().expect(task.run);
    } else if (result == null && !anyFailure) {
      fault = "Gradle has not said how " + task.path + " ended";
    } else if (result == null && task.code.isWritten()) {
      module.runs().expect(task.run);
    } else {
      module.runs().forget(task.run);
    }
  }

  private String whatIsMissing(boolean startsOver, boolean forRules) {
    if (build.layout().partlyConfigured) {
      return "only part of the build is configured";
    }
    for (Module module : members) {
      for (Module.TestTask task : module.tests.values()) {
        boolean needed = task.isDefault() || forRules && task.checked;
        boolean known =
            module.schedules(task) || !startsOver && module.runs().hasRecorded(task.run);
        if (needed && !known && task.code.isWritten()) {
          return task.path + " did not run";
        }
      }
    }
    for (Module module : members) {
      boolean known = module.compiles || !startsOver && module.application.isCompiled();
      if (!known && module.application.isWritten()) {
        return "this build does not compile " + module.path;
      }
    }
    return null;
  }

  private void forgetEarlierRuns() throws FirsthandException {
    for (Module module : members) {
      for (String run : module.runs().names()) {
        if (module.tests.values().stream()
            .noneMatch(it -> it.run.equals(run) && module.schedules(it))) {
          module.runs().forget(run);
        }
      }
    }
  }
}
