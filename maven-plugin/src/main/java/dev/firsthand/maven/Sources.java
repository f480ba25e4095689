package dev.firsthand.maven;

import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Where a module's sources are, and how they are compiled. */
final class Sources {
  private static final String COMPILER = "org.apache.maven.plugins:maven-compiler-plugin";
  private static final String KOTLIN = "org.jetbrains.kotlin:kotlin-maven-plugin";
  private static final String NOTED = "source-roots.txt";

  private final MavenProject project;

  Sources(MavenProject project) {
    this.project = project;
  }

  Collection<Path> main() {
    return roots(project.getCompileSourceRoots(), "main", "compile");
  }

  /** Only a build that runs the generators knows their folders, so it notes them for later ones. */
  void noteMain(Path data) throws FirsthandException {
    List<String> lines = new ArrayList<>();
    main().forEach(root -> lines.add(Folders.relative(root, Reactor.folderOf(project)).toString()));
    try {
      Files.write(Files.createDirectories(data).resolve(NOTED), lines);
    } catch (IOException e) {
      throw new FirsthandException("cannot write " + data.resolve(NOTED), e);
    }
  }

  Collection<Path> mainAsRecorded(Path data) throws FirsthandException {
    List<String> known = new ArrayList<>(project.getCompileSourceRoots());
    try {
      if (Files.exists(data.resolve(NOTED))) {
        known.addAll(Files.readAllLines(data.resolve(NOTED)));
      }
    } catch (IOException e) {
      throw new FirsthandException("cannot read " + data.resolve(NOTED) + "; delete it", e);
    }
    return roots(known, "main", "compile");
  }

  Collection<Path> test() {
    return roots(project.getTestCompileSourceRoots(), "test", "test-compile");
  }

  /** Whether there is any source file, of the application or of tests. */
  boolean holdCode() {
    return Stream.concat(main().stream(), test().stream()).anyMatch(Folders::holdsCode);
  }

  /** The Java version of the tests, as a plain number, or null. */
  String release() {
    return Stream.of("testRelease", "release", "testSource", "source")
        .map(name -> compilerSetting(name, "maven.compiler." + name))
        .filter(value -> value != null && value.matches("(1\\.)?\\d+"))
        .map(value -> value.replaceFirst("^1\\.", ""))
        .findFirst()
        .orElse(null);
  }

  String encoding() {
    return compilerSetting("encoding", "project.build.sourceEncoding");
  }

  /** Compilers do not tell Maven of all their folders, such as those of a multi-release jar. */
  private Collection<Path> roots(List<String> known, String set, String kotlinGoal) {
    List<String> names = new ArrayList<>(known);
    List<Xpp3Dom> lists = settings(KOTLIN, kotlinGoal, "sourceDirs");
    String javaGoal = set.equals("main") ? "compile" : "testCompile";
    lists.addAll(settings(COMPILER, javaGoal, "compileSourceRoots"));
    for (Xpp3Dom folders : lists) {
      Stream.of(folders.getChildren()).map(Xpp3Dom::getValue).forEach(names::add);
    }
    names.add("src/" + set + "/kotlin");
    names.add("src/" + set + "/groovy");
    Set<Path> roots = new LinkedHashSet<>();
    for (String name : names) {
      if (name != null) {
        roots.add(project.getBasedir().toPath().resolve(name).normalize());
      }
    }
    roots.removeIf(root -> !Files.isDirectory(root));
    return roots;
  }

  private String compilerSetting(String parameter, String property) {
    return Stream.concat(
            settings(COMPILER, "testCompile", parameter).stream().map(Xpp3Dom::getValue),
            Stream.of(project.getProperties().getProperty(property)))
        .filter(value -> value != null && !value.isEmpty() && !value.contains("${"))
        .findFirst()
        .orElse(null);
  }

  /** A parameter in each execution of a goal; Maven has merged the plugin's own settings in. */
  private List<Xpp3Dom> settings(String pluginKey, String goal, String parameter) {
    List<Xpp3Dom> found = new ArrayList<>();
    Plugin plugin = project.getPlugin(pluginKey);
    if (plugin != null) {
      for (PluginExecution execution : plugin.getExecutions()) {
        Xpp3Dom configuration = (Xpp3Dom) execution.getConfiguration();
        if (execution.getGoals().contains(goal)
            && configuration != null
            && configuration.getChild(parameter) != null) {
          found.add(configuration.getChild(parameter));
        }
      }
    }
    return found;
  }
}
