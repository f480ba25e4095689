package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.ExecFiles;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.Modules;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.gradle.api.logging.Logger;

/** The projects that share one report and one gate, and the command line that works on them. */
final class Subject {
  final Module leader;
  final List<Module> members;

  private final BuildState build;
  private final List<Path> jacocoFiles;
  private final List<Path> shards;
  private final Logger logger;

  /** What commands, and so their workers, get besides the environment of this build. */
  private final Map<String, String> variables = new HashMap<>();

  Subject(
      BuildState build,
      Module leader,
      Collection<File> jacocoFiles,
      Collection<File> shards,
      Logger logger) {
    this.build = build;
    this.leader = leader;
    this.members = build.layout().ledBy(leader.path);
    if (leader.settings.recordPartial && members.stream().anyMatch(Module::schedulesTests)) {
      // The part of the build that runs is then all of it.
      members.removeIf(module -> !module.compiles && !module.schedulesTests());
    }
    this.jacocoFiles = paths(jacocoFiles);
    this.shards = paths(shards);
    this.logger = logger;
  }

  /** Waits for this build's tests, if it has any, and brings the data folders up to date. */
  Tally tally(boolean forRules) throws FirsthandException {
    return new Tally(build, this, forRules);
  }

  /** Runs a command with only these options, where Gradle was started. */
  Output run(String command, Arguments arguments) throws FirsthandException {
    return build
        .firsthand(leader.settings, null)
        .run(build.layout().start.toPath(), command, arguments, variables);
  }

  /** Describes the leader for a command, with no thought of recording. */
  void prepare(File java, Arguments description) throws FirsthandException {
    build
        .firsthand(leader.settings, java)
        .prepare(leader.directory.toPath(), description, logger::warn);
  }

  /** Runs a command that takes the inputs of {@code report}, with these further options. */
  Output analyse(String command, Arguments arguments) throws FirsthandException {
    return analyse(command, leader.settings, arguments);
  }

  /** Likewise, with the {@code includes} of these settings. */
  Output analyse(String command, Settings settings, Arguments arguments) throws FirsthandException {
    List<Settings> all = everyone().stream().map(it -> it.settings).collect(Collectors.toList());
    Arguments inputs = data().and(settings.selection(all)).and(arguments);
    return execFiles().merge(jacocoFiles, files -> run(command, files.and(inputs)));
  }

  /**
   * Like {@link #analyse}, for a command that runs the tests again. It is told anew how they start,
   * since Gradle may have reused their results, and a changed variable does not make it run them.
   */
  Output runWorkers(String command, Arguments arguments) throws FirsthandException {
    for (Module module : members) {
      for (Module.TestTask task : module.tests.values()) {
        TestRun run = build.runs.get(task.path);
        Launch launch = run == null ? task.launch : run.launch();
        if (launch != null && (hasShards() || module.runs().hasRecorded(task.run))) {
          handOver(module, launch);
        }
      }
    }
    return analyse(command, arguments);
  }

  private void handOver(Module module, Launch launch) throws FirsthandException {
    Arguments arguments =
        new Arguments()
            .and(launch.arguments)
            .each("test-classes", launch.testClasses)
            .each("shard", shards);
    build.firsthand(module.settings, launch.java).handOver(module.directory.toPath(), arguments);
    variables.putAll(launch.fromEarlierShell);
  }

  /** The options that name the data. The leader's folder is made to stand for all members. */
  Arguments data() throws FirsthandException {
    Modules list = new Modules(leader.data.toPath(), build.layout().root.toPath());
    for (Module module : members) {
      List<Path> sources = paths(module.application.existingSources());
      module.application.existingClasses().forEach(it -> list.addCode(it.toPath(), sources));
      if (module != leader) {
        Modules.forget(module.data.toPath());
        if (!module.runs().isEmpty()) {
          list.addData(module.data.toPath());
        }
      }
    }
    list.write();
    return new Arguments()
        .option("data", leader.data)
        .each("data", shards)
        .option("root", build.layout().root);
  }

  /** Whether there are shards, and none of them is a folder of this checkout's own. */
  boolean hasOnlyForeignShards() {
    return hasShards()
        && everyone().stream().noneMatch(module -> Folders.isAmong(module.data.toPath(), shards));
  }

  ExecFiles execFiles() {
    ExecFiles files = new ExecFiles(leader.jacocoFiles(), hasShards(), this::say, this::warn);
    for (Module it : members) {
      files.addModule(it.jacocoFiles(), it.settings.findJacocoFiles, !it.runs().isEmpty());
    }
    return files;
  }

  /** The members, and their leader even if it is none. */
  private List<Module> everyone() {
    List<Module> all = new ArrayList<>(members);
    all.add(leader);
    return all;
  }

  boolean hasShards() {
    return !shards.isEmpty();
  }

  /** Relays what a command printed, or throws its error. */
  void print(Output output) throws FirsthandException {
    logger.lifecycle(textOf(output));
  }

  /** Keeps the report for the gate, which fits it on one screen with its verdict. */
  void holdBack(Output report) throws FirsthandException {
    build.heldReports.put(leader.path, textOf(report));
  }

  boolean holdsReport() {
    return build.heldReports.containsKey(leader.path);
  }

  /** Prints the report that was held back, or with {@code shorter} lines those in its place. */
  void release(List<String> shorter) {
    String report = build.heldReports.remove(leader.path);
    if (report != null) {
      logger.lifecycle(shorter.isEmpty() ? report : asOne(shorter));
    }
  }

  private String textOf(Output output) throws FirsthandException {
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
    relayWarnings(output);
    return asOne(output.out);
  }

  /** As one message, so that no other task's output gets between the lines. */
  static String asOne(List<String> lines) {
    return String.join(System.lineSeparator(), lines);
  }

  void relayWarnings(Output output) {
    output.err.stream().filter(build::isNew).forEach(logger::warn);
  }

  /** Says something once in a build. */
  void say(String message) {
    if (build.isNew(message)) {
      logger.lifecycle("Firsthand: " + message);
    }
  }

  void warn(String message) {
    if (build.isNew(message)) {
      logger.warn("Firsthand: " + message);
    }
  }

  /** Whether the command line names a task. */
  boolean isRequested(String task) {
    return build.layout().requested.stream().anyMatch(task::equalsIgnoreCase);
  }

  /** Whether there is a recording, or at least JaCoCo data. */
  boolean hasData() throws FirsthandException {
    return members.stream().anyMatch(module -> !module.runs().isEmpty())
        || hasShards()
        || !jacocoFiles.isEmpty()
        || !execFiles().find(jacocoFiles).isEmpty();
  }

  boolean hasCode() {
    return members.stream()
        .anyMatch(it -> it.application.isCompiled() || it.application.isWritten());
  }

  boolean reads(File file) {
    return jacocoFiles.contains(file.toPath());
  }

  /** Whether rules that the leader inherited may concern other projects instead. */
  boolean isOneOfSeveral() {
    return !leader.wholeBuild && build.layout().modules.size() > 1;
  }

  /** Says which member names a file that only its leader can; or null. */
  String misplacedFiles() {
    String place = leader.path.equals(":") ? "the root project" : leader.path;
    return members.stream()
        .filter(module -> module != leader && module.namesFiles())
        .map(
            module ->
                "a whole build has one baseline and one report; name the files of "
                    + module.path
                    + " in "
                    + place
                    + ", or set wholeBuild = false in it")
        .findFirst()
        .orElse(null);
  }

  private static List<Path> paths(Collection<File> files) {
    return files.stream().map(File::toPath).collect(Collectors.toList());
  }
}
