import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes the declarations that Maven and Gradle demand for each goal and parameter. Each plugin's
 * build runs it: {@code java Generator.java maven|gradle parameters.txt FOLDER}.
 */
final class Generator {
  private static final List<String> BLOCK = List.of("build", "select", "extent", "output", "rule");

  private static final Map<String, String> MAVEN_TYPES =
      Map.of(
          "flag", "Boolean",
          "file", "java.io.File",
          "folder", "java.io.File",
          "list", "java.util.List<String>",
          "files", "java.util.List<java.io.File>",
          "rules", "org.codehaus.plexus.configuration.PlexusConfiguration");

  private static final Map<String, String> BLOCK_TYPES =
      Map.of(
          "flag", "Property<Boolean>",
          "text", "Property<String>",
          "number", "Property<Integer>",
          "bound", "Property<Object>",
          "file", "RegularFileProperty",
          "folder", "DirectoryProperty",
          "list", "ListProperty<String>",
          "files", "ConfigurableFileCollection",
          "rules", "ListProperty<Rule>");

  private static final Map<String, String> OPTION_TYPES =
      Map.of(
          "flag", "Property<Boolean>",
          "list", "ListProperty<String>",
          "lists", "ListProperty<String>",
          "files", "ListProperty<String>");

  /** A line of the table. */
  private record Row(String name, String type, List<String> scopes, String option, String about) {
    static Row of(String line) {
      String[] cells = line.split("\\s*\\|\\s*");
      String option = cells[3].replaceFirst(".* ", "");
      return new Row(cells[0], cells[1], List.of(cells[2].split(" ")), option, cells[4]);
    }

    boolean isInBlock() {
      return scopes.stream().anyMatch(BLOCK::contains);
    }

    String capitalized() {
      return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    String javadoc() {
      return "/** " + about.replace("*/", "*&#47;") + " */\n";
    }
  }

  private final List<Row> goals;
  private final List<Row> parameters;
  private final Path folder;

  private Generator(List<Row> rows, Path folder) {
    this.goals = rows.stream().filter(row -> row.type.equals("goal")).toList();
    this.parameters = rows.stream().filter(row -> !row.type.equals("goal")).toList();
    this.folder = folder;
  }

  public static void main(String[] arguments) throws IOException {
    List<String> lines = Files.readAllLines(Path.of(arguments[1]));
    lines.removeIf(line -> line.isBlank() || line.startsWith("#"));
    Generator generator =
        new Generator(lines.stream().map(Row::of).toList(), Path.of(arguments[2]));
    generator.writeShared();
    if (arguments[0].equals("maven")) {
      generator.writeMojos();
    } else {
      generator.writeBlock();
      generator.writeTasks();
    }
  }

  private void writeShared() throws IOException {
    String rules =
        parameters.stream()
            .filter(row -> row.scopes.contains("rule"))
            .map(row -> '"' + row.name + '"')
            .collect(Collectors.joining(", "));
    write(
        "launcher",
        "Parameters",
        "/** What the plugins must know of their parameters. */\npublic final class Parameters {\n"
            + "/** The names of the rules. */\npublic static final java.util.List<String> RULES ="
            + (" java.util.Arrays.asList(" + rules + ");\nprivate Parameters() {}\n}"));
  }

  private void writeMojos() throws IOException {
    for (Row goal : goals) {
      String phase = goal.scopes.get(0).isEmpty() ? "NONE" : goal.scopes.get(0).toUpperCase();
      StringBuilder source = new StringBuilder("import org.apache.maven.plugins.annotations.*;\n");
      source.append(goal.javadoc());
      source.append(
          "@Mojo(name = \"%s\", defaultPhase = LifecyclePhase.%s, threadSafe = true)\n"
              .formatted(goal.name, phase.replace('-', '_')));
      source.append(openClass("final", goal.capitalized() + "Mojo", "FirsthandMojo"));
      for (Row row : parameters) {
        if (row.isInBlock() && !row.name.equals("sourceSets") || row.scopes.contains(goal.name)) {
          String property = row.type.equals("rules") ? "" : "firsthand." + row.name;
          source.append(row.javadoc()).append("@Parameter(property = \"" + property + "\")\n");
          source.append(MAVEN_TYPES.getOrDefault(row.type, "String") + " " + row.name + ";\n");
        }
      }
      write("maven", goal.capitalized() + "Mojo", source + "}");
    }
  }

  private void writeBlock() throws IOException {
    StringBuilder source =
        new StringBuilder("import org.gradle.api.file.*;\nimport org.gradle.api.provider.*;\n");
    source.append("/** The parameters of the {@code firsthand} block. */\n");
    source.append(openClass("abstract", "BlockParameters", "Object"));
    StringBuilder values = new StringBuilder();
    for (Row row : parameters.stream().filter(Row::isInBlock).toList()) {
      source.append(row.javadoc());
      source.append(getter(BLOCK_TYPES.get(row.type), row.capitalized()));
      values.append("values.put(\"%s\", get%s());\n".formatted(row.name, row.capitalized()));
    }
    write("gradle", "BlockParameters", source + byName(values));
  }

  private void writeTasks() throws IOException {
    StringBuilder types = new StringBuilder();
    for (Row goal : goals.stream().filter(row -> !row.name.equals("record")).toList()) {
      String type = goal.capitalized() + "Task";
      StringBuilder source = new StringBuilder("import org.gradle.api.provider.*;\n");
      source.append("import org.gradle.api.tasks.*;\n").append(goal.javadoc());
      source.append("@UntrackedTask(because = \"what it prints is its result\")\n");
      source.append(openClass("abstract", type, "FirsthandTask"));
      source.append("{ setDescription(\"" + goal.about + "\"); }\n");
      StringBuilder values = new StringBuilder();
      for (Row row : parameters.stream().filter(row -> row.scopes.contains(goal.name)).toList()) {
        // Every task has a name and a timeout of its own.
        String name = row.capitalized().replaceFirst("^(Name|Timeout)$", "$1Option");
        source.append(row.javadoc()).append("@Internal\n@org.gradle.api.tasks.options.Option");
        source.append("(option = \"%s\", description = \"%s\")\n".formatted(row.option, row.about));
        source.append(getter(OPTION_TYPES.getOrDefault(row.type, "Property<String>"), name));
        values.append("values.put(\"%s\", get%s());\n".formatted(row.name, name));
      }
      write("gradle", type, source + byName(values));
      types.append("values.put(\"%s\", %s.class);\n".formatted(goal.name, type));
    }
    String map = "java.util.Map<String, Class<? extends FirsthandTask>>";
    write(
        "gradle",
        "TaskTypes",
        ("final class TaskTypes {\nstatic " + map + " byGoal() {\n" + map)
            + (" values = new java.util.LinkedHashMap<>();\n" + types + "return values;\n}\n}"));
  }

  private static String openClass(String modifier, String name, String parent) {
    return "@SuppressWarnings(\"all\")\n"
        + "public %s class %s extends %s {\n/** Called by the build tool. */\npublic %2$s() {}\n"
            .formatted(modifier, name, parent);
  }

  private static String getter(String type, String name) {
    return "public abstract " + type + " get" + name + "();\n";
  }

  /** The end of a class, with a method that gives its parameters by name. */
  private static String byName(CharSequence statements) {
    return "java.util.Map<String, Object> parameters() {\n"
        + "java.util.Map<String, Object> values = new java.util.LinkedHashMap<>();\n"
        + (statements + "return values;\n}\n}");
  }

  private void write(String part, String name, String source) throws IOException {
    Path file = folder.resolve("dev/firsthand/" + part + "/" + name + ".java");
    Files.createDirectories(file.getParent());
    String heading = "// Made from parameters.txt.\npackage dev.firsthand." + part + ";\n";
    Files.writeString(file, heading + source + "\n");
  }
}
