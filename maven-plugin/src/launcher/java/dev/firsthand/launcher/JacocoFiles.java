package dev.firsthand.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a module's JaCoCo data that is worth merging.
 *
 * <p>A file that JaCoCo writes from a JVM that we record holds nothing that we lack, except the
 * hits of earlier builds, since JaCoCo appends. Merging it would let a deleted test hide a gap. The
 * same goes for a file that we wrote. Both kinds are noted in a ledger, for later builds to know.
 * Other files are judged by their sessions, which tell a copy of such a file, and an old one.
 */
public final class JacocoFiles {
  private static final Pattern AGENT = Pattern.compile("-javaagent:.*jacoco[^/\\\\]*\\.jar(=.*)?");
  private static final Pattern DESTINATION = Pattern.compile("[=,]destfile=(.*?)(,[a-zA-Z]+=|$)");
  private static final String OURS = "(no agent)";

  /** The key of the time at which the build began that started the recording. */
  private static final String SINCE = "(since)";

  private final Path buildDirectory;
  private final Path ledger;

  public JacocoFiles(Path buildDirectory, Path data) {
    this.buildDirectory = buildDirectory;
    this.ledger = data.resolve("known-exec-files.properties");
  }

  public static boolean isAgent(String jvmOption) {
    return AGENT.matcher(jvmOption).matches();
  }

  /**
   * The {@code .exec} files to merge.
   *
   * @param outdated gets those that are passed over for hits from before the recording
   */
  List<Path> find(Consumer<Path> outdated) throws FirsthandException {
    Properties known = load();
    List<Path> unknown = unknownFiles(known);
    if (unknown.isEmpty()) {
      return unknown;
    }
    String noted = (String) known.remove(SINCE);
    long since = noted != null && noted.matches("\\d{1,18}") ? Long.parseLong(noted) : 0;
    Set<String> ofOurTests = new HashSet<>();
    for (String file : known.stringPropertyNames()) {
      if (!known.get(file).equals(OURS)) {
        ofOurTests.addAll(ExecSessions.of(buildDirectory.resolve(file)).keySet());
      }
    }
    List<Path> found = new ArrayList<>();
    for (Path file : unknown) {
      Map<String, Long> starts = ExecSessions.of(file);
      if (!Collections.disjoint(ofOurTests, starts.keySet())) {
        continue;
      }
      if (starts.values().stream().anyMatch(start -> start < since)) {
        outdated.accept(file);
      } else {
        found.add(file);
      }
    }
    return found;
  }

  /** Those in the build folder and the folders right below it. */
  private List<Path> unknownFiles(Properties known) throws FirsthandException {
    if (!Files.isDirectory(buildDirectory)) {
      return Collections.emptyList();
    }
    try (Stream<Path> files = Files.walk(buildDirectory, 2)) {
      return files
          .filter(file -> file.toString().endsWith(".exec") && file.toFile().length() > 0)
          // Resources are copied to classes and test-classes.
          .filter(file -> !file.getParent().toString().endsWith("classes"))
          .filter(file -> Files.isRegularFile(file) && !known.containsKey(key(file)))
          .sorted()
          .collect(Collectors.toList());
    } catch (IOException | UncheckedIOException e) {
      throw new FirsthandException("cannot search " + buildDirectory + " for JaCoCo data", e);
    }
  }

  /** Notes that a new recording starts, in a build that began at this time. */
  public void noteStart(long unixMillis) throws FirsthandException {
    Properties known = load();
    known.setProperty(SINCE, Long.toString(unixMillis));
    store(known);
  }

  /** Notes where JaCoCo writes during a run, recorded or not, if it is attached. */
  public void noteRun(String run, List<String> jvmOptions, Path workingDirectory)
      throws FirsthandException {
    Properties known = load();
    // If JaCoCo has been taken out since, what it left is still not merged, and may be replaced.
    known.replaceAll((file, writer) -> writer.equals(run) ? OURS : writer);
    for (String option : jvmOptions) {
      if (isAgent(option)) {
        Matcher destination = DESTINATION.matcher(option);
        String file = destination.find() ? destination.group(1) : "jacoco.exec";
        known.setProperty(key(workingDirectory.resolve(file)), run);
      }
    }
    store(known);
  }

  /** Notes that we write {@code file}, unless JaCoCo's agent does. */
  void claim(Path file) throws FirsthandException {
    Properties known = load();
    if (known.putIfAbsent(key(file), OURS) == null) {
      store(known);
    }
  }

  /** Whether an earlier build claimed {@code file}, and JaCoCo's agent has not taken it since. */
  boolean isOurs(Path file) throws FirsthandException {
    return OURS.equals(load().get(key(file)));
  }

  /** Whether JaCoCo's agent writes {@code file} in one of the runs. */
  boolean isTheAgents(Path file) throws FirsthandException {
    return !OURS.equals(load().getOrDefault(key(file), OURS));
  }

  private String key(Path file) {
    Path plain = file.normalize();
    return (plain.startsWith(buildDirectory) ? buildDirectory.relativize(plain) : plain).toString();
  }

  private Properties load() throws FirsthandException {
    Properties known = new Properties();
    if (Files.exists(ledger)) {
      try (InputStream stream = Files.newInputStream(ledger)) {
        known.load(stream);
      } catch (IOException | IllegalArgumentException e) {
        throw new FirsthandException("cannot read " + ledger + "; delete it", e);
      }
    }
    return known;
  }

  private void store(Properties known) throws FirsthandException {
    if (known.isEmpty()) {
      return;
    }
    try {
      Files.createDirectories(ledger.getParent());
      try (OutputStream stream = Files.newOutputStream(ledger)) {
        known.store(stream, "Version 1. JaCoCo files that are not merged, and who writes them.");
      }
    } catch (IOException e) {
      throw new FirsthandException("cannot write " + ledger, e);
    }
  }
}
