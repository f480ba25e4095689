package dev.firsthand.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.gradle.StartParameter;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.execution.TaskExecutionGraph;
import org.gradle.api.file.FileSystemLocationProperty;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;

/** Reads Gradle's model into a {@link Layout}, once the task graph is known. */
final class Survey {
  private final Projects projects;
  private final Layout layout = new Layout();
  private final Map<Project, List<Task>> scheduled;
  private final boolean needsSuites;

  private Survey(Projects projects) {
    this.projects = projects;
    List<Task> tasks = projects.root.getGradle().getTaskGraph().getAllTasks();
    scheduled = tasks.stream().collect(Collectors.groupingBy(Task::getProject));
    needsSuites =
        tasks.stream().anyMatch(it -> it instanceof CheckTask || it instanceof BaselineTask);
  }

  /** Never throws: a build that we cannot understand still has to run its tests. */
  static Layout of(Projects projects) {
    Survey survey = new Survey(projects);
    try {
      survey.build();
    } catch (InvalidUserDataException e) {
      survey.layout.fault = e.getMessage();
    } catch (RuntimeException | LinkageError e) {
      projects.root.getLogger().info("Firsthand cannot read this build", e);
      survey.layout.fault = e + "; run with --info for details";
    }
    return survey.layout;
  }

  private void build() {
    Project root = projects.root;
    Gradle gradle = root.getGradle();
    StartParameter start = gradle.getStartParameter();
    layout.root = root.getProjectDir();
    layout.gradleLibraries = new File(gradle.getGradleHomeDir(), "lib");
    layout.shell = new Shell();
    layout.start = start.getCurrentDir();
    start.getTaskNames().forEach(path -> layout.requested.add(path.replaceFirst(".*:", "")));
    layout.partlyConfigured =
        root.getAllprojects().stream().anyMatch(project -> !project.getState().getExecuted());
    // Not the build folder, which `clean` may delete while another project's tests start.
    File cache = start.getProjectCacheDir();
    layout.unpackInto.add(new File(cache == null ? root.file(".gradle") : cache, "firsthand"));
    layout.unpackInto.add(new File(gradle.getGradleUserHomeDir(), "firsthand"));

    Set<Project> all = new LinkedHashSet<>(Collections.singleton(root));
    all.addAll(projects.covered);
    List<Sources> sources = new ArrayList<>();
    for (Project project : all) {
      Sources own = new Sources(project);
      sources.add(own);
      layout.modules.put(project.getPath(), module(project, own));
    }
    if (!layout.partlyConfigured && !projects.commandLine.skipsAll()) {
      Sources.requireKnownNames(sources);
    }
    List<Module> members = layout.ledBy(root.getPath());
    if (!projects.covered.contains(root)
        && !members.isEmpty()
        && members.stream().allMatch(it -> it.settings.judgesLike(members.get(0).settings))) {
      // A convention plugin has given each of them the same rules, which are then the build's.
      layout.modules.get(root.getPath()).settings = members.get(0).settings;
    }
    requireOwnFolders();
    describeTestsOfShards();
  }

  /** With shards no test task runs, so this is the only moment to ask one how its JVMs start. */
  private void describeTestsOfShards() {
    for (Project project : projects.covered) {
      Project leader = projects.leaderOf(project);
      List<Task> tasks = scheduled.getOrDefault(leader, Collections.emptyList());
      if (projects.shardsOf(leader).isEmpty()
          || tasks.stream().noneMatch(task -> task instanceof WorkerTask)) {
        continue;
      }
      Module module = layout.modules.get(project.getPath());
      for (Test test : Projects.suiteOf(project)) {
        Module.TestTask task = module.tests.get(test.getName());
        if (task != null && !module.schedules(task)) {
          task.launch = launchOf(test, module, task);
        }
      }
    }
  }

  /** Null if the task cannot say it before it runs. A command that needs it then says so. */
  private Launch launchOf(Test test, Module module, Module.TestTask task) {
    // Ours would ask for the layout that is being made, and this build does not run the task.
    test.getJvmArgumentProviders().removeIf(provider -> provider instanceof Recorder);
    try {
      return new Launch(test, module, task, layout, test.getAllJvmArgs());
    } catch (RuntimeException e) {
      test.getLogger()
          .warn("Firsthand cannot tell how {} starts its JVMs: {}", task.path, e.toString());
      return null;
    }
  }

  private Module module(Project project, Sources sources) {
    FirsthandExtension block = FirsthandExtension.of(project);
    Module module = new Module();
    module.path = project.getPath();
    module.name = project.getName();
    module.leader = projects.leaderOf(project).getPath();
    module.skipped = projects.isSkipped(project);
    module.wholeBuild = projects.isInWholeBuild(project);
    module.settings = new Settings(block);
    module.directory = project.getProjectDir();
    module.buildDirectory = project.getLayout().getBuildDirectory().getAsFile().get();
    List<Task> tasks = scheduled.getOrDefault(project, Collections.emptyList());
    tasks.forEach(task -> module.scheduled.add(task.getName()));
    files(project, block, module);
    if (module.skipped) {
      return module;
    }

    module.application.add(Sources.codeOf(sources.application()));
    module.compiles =
        sources.application().stream()
            .anyMatch(set -> module.scheduled.contains(set.getCompileJavaTaskName()));
    products(tasks, sources, module);
    Set<Test> suite = needsSuites ? Projects.suiteOf(project) : Collections.emptySet();
    for (Test test : new ArrayList<>(project.getTasks().withType(Test.class))) {
      if (test.getEnabled() && Projects.isRecorded(test)) {
        module.tests.put(test.getName(), testTask(test, module, sources, suite.contains(test)));
      } else {
        module.disablesTests |= module.scheduled.contains(test.getName());
      }
    }
    return module;
  }

  private void products(List<Task> tasks, Sources sources, Module module) {
    TaskExecutionGraph graph = projects.root.getGradle().getTaskGraph();
    Map<File, Set<String>> madeFrom = new HashMap<>();
    for (Task task : tasks) {
      if (task instanceof AbstractArchiveTask) {
        madeFrom.put(
            ((AbstractArchiveTask) task).getArchiveFile().get().getAsFile(),
            graph.getDependencies(task).stream()
                .filter(it -> it.getProject() == task.getProject())
                .map(Task::getName)
                .collect(Collectors.toSet()));
      }
    }
    module.products.add(module.buildDirectory);
    module.products.addAll(module.application.classes);
    module.products.addAll(madeFrom.keySet());
    for (SourceSet set : sources.tests()) {
      Module.Code code = Sources.codeOf(Collections.singletonList(set));
      madeFrom.forEach(
          (archive, names) -> {
            if (names.contains(set.getClassesTaskName())
                || names.contains(set.getCompileJavaTaskName())) {
              code.archives.add(archive);
            }
          });
      module.testCode.add(code);
      module.products.addAll(code.classes);
    }
  }

  /** A file on the command line is meant for the leader, not once for each project. */
  private void files(Project project, FirsthandExtension block, Module module) {
    File data = file(block.getOutputDirectory(), "outputDirectory", project, true);
    module.data = data == null ? new File(module.buildDirectory, "firsthand") : data;
    boolean leads = module.leader.equals(module.path);
    File baseline = file(block.getBaseline(), "baseline", project, leads);
    module.baselineIsNamed = baseline != null;
    module.baseline = baseline == null ? project.file("firsthand-baseline.txt") : baseline;
    File html = file(block.getHtml(), "html", project, leads);
    module.htmlIsNamed = html != null;
    module.html = html == null ? new File(module.buildDirectory, "reports/firsthand") : html;
    block.exports().forEach((name, it) -> module.exports.put(name, file(it, name, project, leads)));
    module.exports.values().removeIf(file -> file == null);
  }

  private File file(
      FileSystemLocationProperty<?> setting, String name, Project project, boolean orProperty) {
    File property = orProperty ? projects.commandLine.file(name, project) : null;
    return setting.isPresent() ? setting.getAsFile().get() : property;
  }

  private Module.TestTask testTask(Test test, Module module, Sources sources, boolean checked) {
    Project project = test.getProject();
    Module.TestTask task = new Module.TestTask();
    task.name = test.getName();
    task.path = project.getBuildTreePath().replaceFirst(":?$", ":") + task.name;
    task.run = runName(test.getPath());
    task.output = Recorder.outputOf(test).get().getAsFile();
    task.checked = checked;
    task.patterns.addAll(projects.filters.suiteOf(test));
    // The classes of a task that does not run may come from a configuration that cannot resolve.
    if (!module.schedules(task) && !checked && !task.isDefault()) {
      return task;
    }
    List<SourceSet> sets = sources.compiledInto(test.getTestClassesDirs().getFiles());
    task.code.add(Sources.codeOf(sets));
    if (module.schedules(task) && !sets.isEmpty()) {
      String name = sets.get(0).getCompileJavaTaskName();
      JavaCompile compile = project.getTasks().named(name, JavaCompile.class).get();
      Integer release = compile.getOptions().getRelease().getOrNull();
      String version = release == null ? compile.getSourceCompatibility() : release.toString();
      task.release = version.matches("(1\\.)?\\d+") ? version.replaceFirst("^1\\.", "") : null;
      task.encoding = compile.getOptions().getEncoding();
    }
    return task;
  }

  /** {@code loans.test} for {@code :loans:test}, in the letters that the command line takes. */
  private static String runName(String path) {
    String name = path.substring(1).replace(':', '.');
    String plain = name.replaceAll("^\\.|[^A-Za-z0-9_.-]", "_");
    return plain.equals(name) ? name : plain + "-" + Integer.toHexString(name.hashCode());
  }

  private void requireOwnFolders() {
    Map<File, String> owners = new HashMap<>();
    for (Module module : layout.modules.values()) {
      String other = module.tests.isEmpty() ? null : owners.put(module.data, module.path);
      if (other != null) {
        throw new InvalidUserDataException(
            String.format(
                "%s and %s both keep their data in %s; give each its own outputDirectory",
                other, module.path, module.data));
      }
    }
  }
}
