package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The build as our tasks need to know it, in plain values that {@link Survey} fills in. */
final class Layout implements Serializable {
  private static final long serialVersionUID = 1L;

  /** By the project's path. */
  final LinkedHashMap<String, Module> modules = new LinkedHashMap<>();

  /** Where the native files may be unpacked, the best place first. */
  final ArrayList<File> unpackInto = new ArrayList<>();

  /** The last parts of the task paths on the command line. */
  final ArrayList<String> requested = new ArrayList<>();

  /** Stored paths start here. */
  File root;

  /** Where Gradle was started, so that the paths that are printed can be clicked. */
  File start;

  /** Gradle's own jars. */
  File gradleLibraries;

  /** The environment that the build was configured in. */
  Shell shell;

  /** What every request says of the build. */
  Facts facts;

  /** The projects that lack the plugin. */
  final ArrayList<Facts> outsiders = new ArrayList<>();

  /** Why nothing else here can be trusted, or null. */
  String fault;

  /** The projects whose code and tests go into the report of {@code leader}. */
  List<Module> ledBy(String leader) {
    return modules.values().stream()
        .filter(module -> !module.isSkipped && module.leader.equals(leader))
        .collect(Collectors.toList());
  }
}
