package dev.firsthand.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The list that makes one data folder stand for all modules. See {@code docs/formats.md}. */
public final class Modules {
  private static final String FILE = "modules.txt";

  private final Path folder;
  private final Path root;
  private final List<String> lines = new ArrayList<>();

  /** An empty list for the data folder {@code folder}, of a build that lies in {@code root}. */
  public Modules(Path folder, Path root) {
    this.folder = folder;
    this.root = root;
    lines.add("firsthand modules 1");
    lines.add("root\t" + relative(root, folder));
  }

  /** Removes the list of an earlier build. */
  public static void forget(Path folder) {
    folder.resolve(FILE).toFile().delete();
  }

  /** Adds a folder of application classes, and the roots of its sources. */
  public void addCode(Path classes, Iterable<Path> sources) {
    StringBuilder line = new StringBuilder("code\t").append(relative(classes, root));
    sources.forEach(source -> line.append('\t').append(relative(source, root)));
    lines.add(line.toString());
  }

  /** Adds a data folder that has runs. */
  public void addData(Path data) {
    lines.add("data\t" + relative(data, folder));
  }

  public void write() throws FirsthandException {
    byte[] text = (String.join("\n", lines) + "\nend\n").getBytes(UTF_8);
    try {
      Files.write(Files.createDirectories(folder).resolve(FILE), text);
    } catch (IOException e) {
      throw new FirsthandException("cannot write " + folder.resolve(FILE), e);
    }
  }

  private static String relative(Path path, Path base) {
    String name = Folders.relative(path, base).toString().replace(File.separatorChar, '/');
    return name.isEmpty() ? "." : name;
  }
}
