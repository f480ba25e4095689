package dev.firsthand.gradle;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Modules;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.gradle.api.logging.Logger;

/** The projects that share one report and one gate, and the command line that works on them. */
final class Subject {
  final Module leader;
  final List<Module> members;

  private final BuildState build;
  private final Collection<File> jacocoFiles;
  private final Collection<File> shards;
  private final Logger logger;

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
    this.jacocoFiles = jacocoFiles;
    this.shards = shards;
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
        .run(build.layout().start.toPath(), command, arguments);
  }

  /** Runs a command that takes the inputs of {@code report}, with these further options. */
  Output analyse(String command, Arguments arguments) throws FirsthandException {
    return analyse(command, leader.settings, arguments);
  }

  /** Likewise, with the {@code includes} of these settings. */
  Output analyse(String command, Settings settings, Arguments arguments) throws FirsthandException {
    List<Settings> all = everyone().stream().map(it -> it.settings).collect(Collectors.toList());
    Arguments inputs =
        data().and(settings.selection(all)).each("jacoco", jacocoFiles).and(arguments);
    List<Path> found = foundJacocoFiles();
    Output output = run(command, new Arguments().each("jacoco", found).and(inputs));
    if (output.exitCode > 1 && !found.isEmpty()) {
      // A broken file that the user never named must not cost the result.
      Output without = run(command, inputs);
      if (without.exitCode <= 1) {
        warn("merging none of the .exec files that were found: " + output.summary());
        return without;
      }
    }
    return output;
  }

  /** The options that name the data. The leader's folder is made to stand for all members. */
  Arguments data() throws FirsthandException {
    Modules list = new Modules(leader.data.toPath(), build.layout().root.toPath());
    for (Module module : members) {
      List<Path> sources =
          module.application.existingSources().stream()
              .map(File::toPath)
              .collect(Collectors.toList());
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
        && shards.stream()
            .noneMatch(
                shard ->
                    everyone().stream()
                        .anyMatch(
                            it -> it.data.toPath().normalize().equals(shard.toPath().normalize())));
  }

  /** Notes that we write an {@code .exec} file; false if JaCoCo's agent does, in any project. */
  boolean claim(File exec) throws FirsthandException {
    for (Module module : everyone()) {
      if (!module.jacocoFiles().claim(exec.toPath())) {
        return false;
      }
    }
    return true;
  }

  boolean hasClaimed(File exec) throws FirsthandException {
    for (Module module : everyone()) {
      if (!module.jacocoFiles().isOurs(exec.toPath())) {
        return false;
      }
    }
    return true;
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
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
    relayWarnings(output);
    // As one message, so that no other task's output gets between its lines.
    logger.lifecycle(String.join(System.lineSeparator(), output.out));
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
        || !foundJacocoFiles().isEmpty();
  }

  boolean hasCode() {
    return members.stream()
        .anyMatch(it -> it.application.isCompiled() || it.application.isWritten());
  }

  boolean reads(File file) {
    return jacocoFiles.contains(file);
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

  private List<Path> foundJacocoFiles() throws FirsthandException {
    String old = " has hits from before this recording; name it in jacocoFiles to merge it";
    List<Path> found = new ArrayList<>();
    boolean recorded = hasShards() || members.stream().anyMatch(module -> !module.runs().isEmpty());
    for (Module module : members) {
      // Only a project's own recording tells which of its files are older.
      if (module.settings.findJacocoFiles && !(recorded && module.runs().isEmpty())) {
        found.addAll(module.jacocoFiles().find(file -> sayUnlessRead(file, old)));
      }
    }
    found.removeIf(file -> reads(file.toFile()) || leader.exports.containsValue(file.toFile()));
    return found;
  }

  private void sayUnlessRead(Path file, String message) {
    if (!reads(file.toFile())) {
      say(file + message);
    }
  }
}
