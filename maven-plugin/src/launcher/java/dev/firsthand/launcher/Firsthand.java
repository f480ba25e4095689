package dev.firsthand.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The native files for one test JVM, ready to run. */
public final class Firsthand {
  private final Jvm jvm;
  private final Path folder;
  private boolean agentLoads;

  private Firsthand(Jvm jvm, Path folder) {
    this.jvm = jvm;
    this.folder = folder;
  }

  /** Whether {@code FIRSTHAND_SKIP} turns Firsthand off for every build of this user. */
  public static boolean skippedByEnvironment() {
    String value = System.getenv("FIRSTHAND_SKIP");
    return value != null && !value.trim().matches("(?i)|0|false");
  }

  /** Uses the user's own copy of the native files. */
  public static Firsthand in(Path folder, Jvm jvm) throws FirsthandException {
    for (String name : new String[] {jvm.cliName(), jvm.agentName()}) {
      if (!Files.isRegularFile(folder.resolve(name))) {
        throw new FirsthandException(
            "firsthand.natives is " + folder + ", which has no " + name + "; correct or unset it");
      }
    }
    return new Firsthand(jvm, folder);
  }

  /** Unpacks the native files below the first of {@code places} that they can be used from. */
  public static Firsthand unpack(List<Path> places, Jvm jvm) throws FirsthandException {
    for (Path place : places) {
      // The JVM ends the library's path in -agentpath at the first '='.
      if (!place.toString().contains("=")) {
        Path folder = NativeFiles.unpack(jvm, place);
        // Not so on a file system that is mounted noexec.
        if (Files.isExecutable(folder.resolve(jvm.cliName()))) {
          return new Firsthand(jvm, folder);
        }
      }
    }
    throw new FirsthandException(
        "the native files need a folder that allows programs and has no '=' in its path, which"
            + " none of "
            + places
            + " is; set firsthand.natives to one that holds them");
  }

  /**
   * Runs {@code firsthand prepare}, and returns the JVM option that records.
   *
   * @param warnings gets what the command says on the way
   */
  public String prepare(Path directory, Arguments arguments, Consumer<String> warnings)
      throws FirsthandException {
    tryAgent();
    Output output = run(directory, "prepare", arguments.option("java", jvm.executable()));
    if (output.exitCode != 0 || output.out.size() != 1) {
      throw new FirsthandException("`firsthand prepare` failed: " + output.summary());
    }
    output.err.forEach(warnings);
    return output.out.get(0);
  }

  /** Tells a run that is already recorded how its tests start on this machine. */
  public void handOver(Path directory, Arguments arguments) throws FirsthandException {
    Arguments all =
        new Arguments()
            .flag("keep-recording", true)
            .and(arguments)
            .option("java", jvm.executable());
    Output output = run(directory, "prepare", all);
    if (output.exitCode != 0) {
      throw new FirsthandException(output.summary());
    }
  }

  /** Runs a {@code firsthand} command in {@code directory}. */
  public Output run(Path directory, String command, Arguments arguments) throws FirsthandException {
    return run(directory, command, arguments, Collections.emptyMap());
  }

  /**
   * Likewise, with further environment variables. The options go through standard input, since any
   * user of the machine can read a command line. The command ends when that pipe is closed.
   *
   * @throws FirsthandException also if the command crashed, which is nothing that the user did
   */
  public Output run(
      Path directory, String command, Arguments arguments, Map<String, String> variables)
      throws FirsthandException {
    String executable = folder.resolve(jvm.cliName()).toString();
    ProcessBuilder program = new ProcessBuilder(executable, command, "--from-plugin");
    program.directory(directory.toFile());
    program.environment().putAll(variables);
    StringBuilder input = new StringBuilder();
    arguments.words.forEach(word -> input.append(word).append('\0'));
    Output output = Output.of(program, input.append('\0').toString());
    if (output.isOwnFailure()) {
      throw new FirsthandException(
          "`firsthand "
              + command
              + "` ended with exit code "
              + output.exitCode
              + ", through no fault of this project: "
              + output.summary());
    }
    return output;
  }

  /** Whether the files are still there, which they are not after {@code clean}. */
  public boolean isInPlace() {
    return Files.exists(folder.resolve(jvm.cliName()))
        && Files.exists(folder.resolve(jvm.agentName()));
  }

  /**
   * A JVM that cannot load an agent does not start, and the tests would fail through us. So a JVM
   * that nobody needs goes first. Without options the agent records nothing.
   */
  public synchronized void tryAgent() throws FirsthandException {
    if (agentLoads) {
      return;
    }
    Path agent = folder.resolve(jvm.agentName());
    Output trial =
        Output.of(
            new ProcessBuilder(jvm.executable().toString(), "-agentpath:" + agent, "-version"));
    if (trial.exitCode != 0) {
      throw new FirsthandException(
          "the test JVM cannot load "
              + agent
              + " ("
              + trial.summary()
              + "); set firsthand.natives to a folder with files that it may load, or set"
              + " FIRSTHAND_SKIP=1");
    }
    agentLoads = true;
  }
}
