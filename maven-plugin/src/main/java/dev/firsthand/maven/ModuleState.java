package dev.firsthand.maven;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What this build has seen of one module's tests. All goals of the module share it. */
final class ModuleState {
  /** How far this build has come with recording the module. */
  enum Progress {
    /** The record goal has not run. */
    ABSENT,
    /** Nothing was recorded since the last report. */
    WAITING,
    REPORT_DUE,
    /** Some tests ran unrecorded, so a score would be too low or out of date. Final. */
    INCOMPLETE
  }

  private volatile Progress progress = Progress.ABSENT;

  /** Whether an execution of Surefire or Failsafe has started, if only to skip. */
  volatile boolean sawTests;

  /** Whether any tests were recorded. */
  volatile boolean recorded;

  /** Whether Surefire's tests were recorded, which makes the runs of earlier builds out of date. */
  volatile boolean startedOver;

  /** Whether the POM skips an execution of tests. */
  volatile boolean skippedByPom;

  /** Whether tests are bound to a phase after {@code test}, and have not started yet. */
  volatile boolean awaitsIntegrationTests;

  /** How the command line left tests out, or null. */
  volatile String partial;

  /** The line that tells the user of that, once tests were left out; or null. */
  volatile String partialNews;

  /** What kept us from recording or reporting, or null. */
  volatile String fault;

  /** The executions of the record goal, each with its rules; null if the module is left alone. */
  volatile List<GateMojo> gates;

  /** The sets of rules that have been checked, and the reasons that were given for not checking. */
  final Set<String> decided = ConcurrentHashMap.newKeySet();

  /** By run, the JVMs of the executions that have started, if only to skip. */
  final Map<String, TestJvm> testJvms = new ConcurrentHashMap<>();

  Progress progress() {
    return progress;
  }

  void advance(Progress next) {
    if (progress != Progress.INCOMPLETE) {
      progress = next;
    }
  }
}
