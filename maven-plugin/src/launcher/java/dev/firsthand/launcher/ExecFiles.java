package dev.firsthand.launcher;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The {@code .exec} files of all modules that share a report: which to merge, and which to write.
 */
public final class ExecFiles {
  /** A command that takes the inputs of {@code report}. */
  public interface Analysis {
    Output run(Arguments execFiles) throws FirsthandException;
  }

  private final JacocoFiles besideTheReport;
  private final List<JacocoFiles> all = new ArrayList<>();
  private final List<JacocoFiles> searched = new ArrayList<>();
  private final List<JacocoFiles> recorded = new ArrayList<>();
  private final Consumer<String> news;
  private final Consumer<String> warnings;
  private final boolean hasShards;

  public ExecFiles(
      JacocoFiles besideTheReport,
      boolean hasShards,
      Consumer<String> news,
      Consumer<String> warnings) {
    this.besideTheReport = besideTheReport;
    this.hasShards = hasShards;
    this.news = news;
    this.warnings = warnings;
    all.add(besideTheReport);
  }

  /**
   * @param search whether to look for files in the module's build folder
   * @param hasRuns whether it has a recording that counts
   */
  public void addModule(JacocoFiles module, boolean search, boolean hasRuns) {
    all.add(module);
    if (search) {
      searched.add(module);
    }
    if (hasRuns) {
      recorded.add(module);
    }
  }

  /** The files to merge besides those that the user has {@code named}. */
  public List<Path> find(Collection<Path> named) throws FirsthandException {
    List<Path> found = new ArrayList<>();
    List<Path> outdated = new ArrayList<>();
    for (JacocoFiles module : searched) {
      // Only a module's own recording tells which of its files are older.
      if (recorded.contains(module) || recorded.isEmpty() && !hasShards) {
        found.addAll(module.find(outdated::add));
      }
    }
    outdated.removeAll(named);
    for (Path file : outdated) {
      news.accept(
          file + " has hits from before this recording; name it in jacocoFiles to merge it");
    }
    found.removeAll(named);
    return found;
  }

  /** A broken file that the user never named must not cost the result. */
  public Output merge(Collection<Path> named, Analysis analysis) throws FirsthandException {
    List<Path> found = find(named);
    Output output = analysis.run(options(named, found));
    if (output.isError() && !found.isEmpty()) {
      Output without = analysis.run(options(named, Collections.emptyList()));
      if (!without.isError()) {
        warnings.accept("merging none of the .exec files that were found: " + output.summary());
        return without;
      }
    }
    return output;
  }

  /** Notes that we write a file, so that no module merges it. False if JaCoCo's agent writes it. */
  public boolean claim(Path file) throws FirsthandException {
    if (isTheAgents(file)) {
      warnings.accept(
          "not writing " + file + ", which JaCoCo's agent writes; choose another jacocoExec");
      return false;
    }
    for (JacocoFiles module : all) {
      module.claim(file);
    }
    return true;
  }

  /** Whether an earlier build claimed a file, and JaCoCo's agent has not taken it since. */
  public boolean hasClaimed(Path file) throws FirsthandException {
    return !isTheAgents(file) && besideTheReport.isOurs(file);
  }

  private boolean isTheAgents(Path file) throws FirsthandException {
    for (JacocoFiles module : all) {
      if (module.isTheAgents(file)) {
        return true;
      }
    }
    return false;
  }

  private static Arguments options(Collection<Path> named, List<Path> found) {
    return new Arguments().each("jacoco", named).each("jacoco", found);
  }
}
