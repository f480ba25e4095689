package dev.firsthand.gradle;

import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.JacocoFiles;
import dev.firsthand.launcher.Runs;
import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One project of a {@link Layout}. */
final class Module implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Folders of sources, and those that they are compiled into. Any of them may not exist. */
  static final class Code implements Serializable {
    private static final long serialVersionUID = 1L;

    final LinkedHashSet<File> classes = new LinkedHashSet<>();
    final LinkedHashSet<File> sources = new LinkedHashSet<>();

    /** The jars that this build packs the classes into. Known only for test code. */
    final HashSet<File> archives = new HashSet<>();

    boolean isOn(Set<File> classPath) {
      return !Collections.disjoint(classPath, classes)
          || !Collections.disjoint(classPath, archives);
    }

    void add(Code more) {
      classes.addAll(more.classes);
      sources.addAll(more.sources);
    }

    List<File> existingClasses() {
      return existing(classes);
    }

    List<File> existingSources() {
      return existing(sources);
    }

    boolean isWritten() {
      return sources.stream().anyMatch(folder -> Folders.holdsCode(folder.toPath()));
    }

    boolean isCompiled() {
      return classes.stream().anyMatch(folder -> Folders.holdsCode(folder.toPath()));
    }

    private static List<File> existing(Collection<File> folders) {
      return folders.stream().filter(File::exists).collect(Collectors.toList());
    }
  }

  /** A {@code Test} task that is enabled, and that is to be recorded. */
  static final class TestTask implements Serializable {
    private static final long serialVersionUID = 1L;

    String name;

    /** Its path among all the builds of a composite, as Gradle's events and its user name it. */
    String path;

    /** The name of its run in the data folder. */
    String run;

    /** Its output: a copy of the run files, which Gradle's build cache stores and restores. */
    File output;

    /** Whether {@code check} runs it. Known only if a gate or a baseline is scheduled. */
    boolean checked;

    /** The patterns of the filter that the build itself gives it. */
    final HashSet<String> patterns = new HashSet<>();

    final Code code = new Code();
    String release;
    String encoding;

    /** Known only if workers need it for shards, and the task itself does not run. */
    Launch launch;

    boolean isDefault() {
      return name.equals("test");
    }
  }

  String path;
  String name;

  /** The path of the project whose tasks report on this one. */
  String leader;

  boolean skipped;
  boolean wholeBuild;
  Settings settings;
  File directory;
  File buildDirectory;

  /** The {@code --data} folder. */
  File data;

  File baseline;

  /** Whether the user named the baseline, which then has to exist. */
  boolean baselineIsNamed;

  File html;

  /** Whether the user named the folder of the HTML report. */
  boolean htmlIsNamed;

  /** The further files of the report, by the name of their setting. */
  final LinkedHashMap<String, File> exports = new LinkedHashMap<>();

  /** The files and folders through which another project's class path can reach this one. */
  final ArrayList<File> products = new ArrayList<>();

  final Code application = new Code();

  /** One for each source set of tests or fixtures. */
  final ArrayList<Code> testCode = new ArrayList<>();

  final LinkedHashMap<String, TestTask> tests = new LinkedHashMap<>();

  /** Whether the build script turns off a test task that this build has scheduled. */
  boolean disablesTests;

  /** Whether this build compiles the main source set. */
  boolean compiles;

  /** The names of its tasks that this build has scheduled. */
  final HashSet<String> scheduled = new HashSet<>();

  Runs runs() {
    return new Runs(data.toPath());
  }

  JacocoFiles jacocoFiles() {
    return new JacocoFiles(buildDirectory.toPath(), data.toPath());
  }

  boolean hasRules() {
    return settings.hasRules() || baselineIsNamed;
  }

  /** Whether it names a file that only a leader reads or writes. */
  boolean namesFiles() {
    return baselineIsNamed || htmlIsNamed || !exports.isEmpty();
  }

  boolean schedulesTests() {
    return tests.values().stream().anyMatch(this::schedules);
  }

  boolean schedules(TestTask test) {
    return scheduled.contains(test.name);
  }
}
