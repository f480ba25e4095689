package dev.firsthand.gradle;

import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One or more source sets. Any of their folders may not exist. */
final class Code implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Of a single source set, such as {@code main} or {@code jvmTest}. */
  String name = "";

  final LinkedHashSet<File> classes = new LinkedHashSet<>();
  final LinkedHashSet<File> sources = new LinkedHashSet<>();

  /** The names of the tasks that compile it. */
  final ArrayList<String> tasks = new ArrayList<>();

  /** The jars that this build packs the classes into. Known only for test code. */
  final HashSet<File> archives = new HashSet<>();

  static Code of(List<Code> sets) {
    Code all = new Code();
    sets.forEach(all::add);
    return all;
  }

  void add(Code more) {
    classes.addAll(more.classes);
    sources.addAll(more.sources);
    tasks.addAll(more.tasks);
  }

  boolean isOn(Set<File> classPath) {
    return !Collections.disjoint(classPath, classes) || !Collections.disjoint(classPath, archives);
  }
}
