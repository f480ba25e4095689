package dev.firsthand.launcher;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The native files for one JVM, ready to run. */
public final class Firsthand {
  private static final int WRONG_INPUT = 2;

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

  /** Whether a goal always runs tests in JVMs of its own. */
  public static boolean runsTests(String goal) {
    return goal.matches("mutate|suggest|states|generate|compare");
  }

  /** Says so if a goal will take a while. */
  public static void announce(String goal, Host host) {
    if (runsTests(goal)) {
      host.note(goal + " runs tests of its own; this can take a few minutes");
    }
  }

  /**
   * Sends one request, and relays the messages of its reply. The request goes through standard
   * input, since any user of the machine can read a command line.
   *
   * @param directory where the user started the build, so that printed paths can be clicked
   * @param variables for the command and its workers, besides the environment of the build
   */
  public Reply ask(Facts request, Host host, Path directory, Map<String, String> variables)
      throws FirsthandException {
    ProcessBuilder program = new ProcessBuilder(folder.resolve(jvm.cliName()).toString(), "plugin");
    program.directory(directory.toFile()).environment().putAll(variables);
    Output output = Output.of(program, host.toJson(request.values()) + "\n", host::info);
    if (output.exitCode == WRONG_INPUT) {
      throw new FirsthandException(output.summary());
    } else if (output.exitCode != 0) {
      throw new FirsthandException(
          "`firsthand` ended with exit code "
              + output.exitCode
              + ", through no fault of this project: "
              + output.summary());
    }
    output.err.forEach(host::warnOnce);
    Reply reply = new Reply(host.fromJson(String.join("", output.out)));
    reply.relay(host);
    return reply;
  }

  /** Whether the files are still there, which they are not after {@code clean}. */
  public boolean isInPlace() {
    return Files.exists(folder.resolve(jvm.cliName()))
        && Files.exists(folder.resolve(jvm.agentName()));
  }

  /**
   * The agent library. A JVM that cannot load it does not start, and the tests would fail through
   * us. So a JVM that nobody needs goes first. Without options the agent records nothing.
   */
  public synchronized Path triedAgent() throws FirsthandException {
    Path agent = folder.resolve(jvm.agentName());
    if (agentLoads) {
      return agent;
    }
    Output trial =
        Output.of(
            new ProcessBuilder(jvm.executable().toString(), "-agentpath:" + agent, "-version"), "");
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
    return agent;
  }
}
