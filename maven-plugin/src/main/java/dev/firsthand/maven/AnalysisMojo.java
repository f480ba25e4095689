package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.ExecFiles;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import dev.firsthand.launcher.JacocoFiles;
import dev.firsthand.launcher.Output;
import java.io.File;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** What a goal analyses: which data, and which classes and methods count. */
abstract class AnalysisMojo extends FirsthandMojo {
  /** Reports only these classes, such as {@code shop.*} or {@code shop/**}. */
  @Parameter(property = "firsthand.includes")
  private List<String> includes;

  /** Leaves these classes out of the report. */
  @Parameter(property = "firsthand.excludes")
  private List<String> excludes;

  /** Also reports the classes whose sources lie under {@code generated-sources}. */
  @Parameter(property = "firsthand.keepGenerated", defaultValue = "false")
  private boolean keepGenerated;

  /** Counts these classes, or {@code Class#method}, but neither lists nor gates them. */
  @Parameter(property = "firsthand.excuses")
  private List<String> excuses;

  /** Likewise, the classes and methods with one of these annotations. */
  @Parameter(property = "firsthand.excuseAnnotations")
  private List<String> excuseAnnotations;

  /** Further annotations that make a framework call a method. */
  @Parameter(property = "firsthand.entryPoints")
  private List<String> entryPoints;

  /** The data folders of other machines, each of which ran a part of this build's tests. */
  @Parameter(property = "firsthand.shards")
  private List<File> shards;

  /** JaCoCo data ({@code .exec} or XML) to merge, besides what is found in the build folder. */
  @Parameter(property = "firsthand.jacocoFiles")
  private List<File> jacocoFiles;

  /** Whether to merge the {@code .exec} files that are found in the build folder. */
  @Parameter(property = "firsthand.findJacocoFiles", defaultValue = "true")
  private boolean findJacocoFiles;

  /** Runs a command that takes the inputs of {@code report}, with these further options. */
  Output analyse(String command, Arguments arguments) throws FirsthandException {
    Arguments inputs = inputs().and(arguments);
    return execFiles().merge(namedJacocoFiles(), files -> run(command, files.and(inputs)));
  }

  /** Likewise, for a command that runs the tests again, and so needs to know how they start. */
  Output runWorkers(String command, Arguments arguments) throws FirsthandException {
    String obstacle = null;
    for (FirsthandMojo module : modules()) {
      try {
        new HandOver(module, placed(shards)).perform();
      } catch (FirsthandException e) {
        // It matters only if the command then finds that it lacks something.
        obstacle = e.getMessage();
      }
    }
    Output output = analyse(command, arguments);
    if (output.isError() && obstacle != null) {
      throw new FirsthandException(
          output.summary() + " (the plugin could not describe the test JVM: " + obstacle + ")");
    }
    return output;
  }

  /** The options that say what to analyse, JaCoCo's data aside. */
  private Arguments inputs() throws FirsthandException {
    Arguments arguments = selection();
    boolean hasRuns = countsOwnRuns() && !runs().isEmpty();
    if (whole != null) {
      whole.writeList(countsOwnRuns());
      arguments.option("data", whole.folder());
    } else if (hasRuns) {
      arguments.option("data", data());
    } else {
      arguments.option("classes", classes()).each("sources", new Sources(project).main());
    }
    // A recording knows its own root, unless it was made on another machine.
    boolean knowsRoot = !hasShards() && (whole != null || hasRuns);
    return arguments
        .each("data", placed(shards))
        .option("root", knowsRoot ? null : Reactor.root(session));
  }

  /** Beside shards, what an earlier build recorded here counts only if it is named as one. */
  boolean countsOwnRuns() {
    return !hasShards()
        || anyModule(state -> state.recorded)
        || Folders.isAmong(reportFolder(), placed(shards));
  }

  /** The options that say which classes and methods count. The globs of all modules add up. */
  Arguments selection() {
    return new Arguments()
        .each("include", speaksForAll(AnalysisMojo.class, it -> it.includes) ? includes : null)
        .each("exclude", united(it -> it.excludes))
        .each("excuse", united(it -> it.excuses))
        .each("excuse-annotation", united(it -> it.excuseAnnotations))
        .each("entry-point", united(it -> it.entryPoints))
        .flag("keep-generated", keepGenerated);
  }

  /** Whether a setting is meant for all modules: it is a parent's, or each has the same. */
  <T extends AnalysisMojo> boolean speaksForAll(Class<T> kind, Function<T, Object> setting) {
    if (whole == null || isPom()) {
      return true;
    }
    Object own = setting.apply(kind.cast(this));
    return peers(kind).stream()
            .filter(peer -> !peer.isPom() && Objects.equals(setting.apply(peer), own))
            .count()
        == modules().size();
  }

  /** This execution in each module that has it. */
  <T> List<T> peers(Class<T> kind) {
    List<FirsthandMojo> peers = whole == null ? Collections.singletonList(this) : whole.peers(this);
    return peers.stream().map(kind::cast).collect(Collectors.toList());
  }

  /** Whether there is a recording, or at least JaCoCo data. */
  boolean hasData() throws FirsthandException {
    for (FirsthandMojo module : modules()) {
      Owner.check(module.data(), module.baseDirectory());
    }
    return modules().stream().anyMatch(module -> !module.runs().isEmpty())
        || hasShards()
        || !execFiles().find(namedJacocoFiles()).isEmpty()
        || !namedJacocoFiles().isEmpty();
  }

  void requireData() throws FirsthandException {
    if (!hasData()) {
      throw new FirsthandException("nothing is recorded; run `mvn " + goal("record") + " test`");
    }
  }

  boolean hasShards() {
    return !placed(shards).isEmpty();
  }

  /** Whether no module has code. */
  boolean isEmpty() {
    return modules().stream().noneMatch(FirsthandMojo::hasCode);
  }

  ExecFiles execFiles() {
    MavenProject top = whole == null ? project : whole.top();
    JacocoFiles beside = new JacocoFiles(Paths.get(top.getBuild().getDirectory()), reportFolder());
    ExecFiles files = new ExecFiles(beside, hasShards(), this::say, this::warn);
    boolean ownRuns = countsOwnRuns();
    for (FirsthandMojo module : modules()) {
      files.addModule(module.jacocoFiles(), findJacocoFiles, ownRuns && !module.runs().isEmpty());
    }
    return files;
  }

  List<Path> namedJacocoFiles() {
    return placed(jacocoFiles);
  }

  List<Path> placed(List<File> files) {
    List<Path> paths = new ArrayList<>();
    if (files != null) {
      files.stream().filter(Objects::nonNull).forEach(file -> paths.add(placed(file)));
    }
    return paths;
  }

  private Set<String> united(Function<AnalysisMojo, List<String>> setting) {
    return peers(AnalysisMojo.class).stream()
        .map(setting)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
