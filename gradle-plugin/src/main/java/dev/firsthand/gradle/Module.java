package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;

/** One project of a {@link Layout}. */
final class Module implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A {@code Test} task that is to be recorded. */
  static final class TestTask implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Its path among all the builds of a composite, as Gradle's events and its user name it. */
    String path;

    /** What the command line is told of it, whether it runs or not. */
    Facts facts;

    /** Its output: a copy of the run files, which Gradle's build cache stores and restores. */
    File output;

    boolean isScheduled;
    boolean isEnabled;

    /** The patterns of the filter that the build itself gives it. */
    final HashSet<String> patterns = new HashSet<>();

    final Code code = new Code();
    String release;
    String encoding;

    /** Known only if workers need it, and the task itself may not run. */
    Launch launch;
  }

  String path;

  /** The path of the project whose tasks report on this one. */
  String leader;

  boolean isCovered;
  boolean isSkipped;
  Facts settings;

  /** What the command line is told of it, tests aside. */
  Facts facts;

  /** Whether the build has a task of it that brings in the gate, as {@code check} does. */
  boolean bringsInGate;

  /** The files and folders through which another project's class path can reach this one. */
  final ArrayList<File> products = new ArrayList<>();

  final Code application = new Code();

  /** One for each source set of tests or fixtures. */
  final ArrayList<Code> testCode = new ArrayList<>();

  /** By name. */
  final LinkedHashMap<String, TestTask> tests = new LinkedHashMap<>();

  /** The names of its tasks that this build has scheduled. */
  final HashSet<String> scheduled = new HashSet<>();

  Facts describe(String role) {
    return new Facts().and(facts).with("role", role).with("settings", settings);
  }
}
