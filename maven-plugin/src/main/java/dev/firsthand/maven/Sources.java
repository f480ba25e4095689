package dev.firsthand.maven;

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

  private final MavenProject project;

  Sources(MavenProject project) {
    this.project = project;
  }

  Collection<Path> main() {
    return roots(project.getCompileSourceRoots(), "main", "compile");
  }

  Collection<Path> test() {
    return roots(project.getTestCompileSourceRoots(), "test", "test-compile");
  }

  /** The Java version of the tests, or null. */
  String release() {
    return Stream.of("testRelease", "release", "testSource", "source")
        .map(name -> compilerSetting(name, "maven.compiler." + name))
        .filter(value -> value != null && value.matches("(1\\.)?\\d+"))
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
