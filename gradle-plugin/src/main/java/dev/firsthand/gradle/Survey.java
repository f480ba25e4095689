package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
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
import org.gradle.api.invocation.Gradle;
import org.gradle.api.tasks.bundling.AbstractArchiveTask;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;

/** Reads Gradle's model into a {@link Layout}, once the task graph is known. */
final class Survey {
  private static final String SKIP = "firsthand.skip";

  private final Projects projects;
  private final Layout layout = new Layout();
  private final Map<Project, List<Task>> scheduled;
  private final boolean needsSuites;

  private Survey(Projects projects) {
    this.projects = projects;
    List<Task> tasks = projects.root.getGradle().getTaskGraph().getAllTasks();
    scheduled = tasks.stream().collect(Collectors.groupingBy(Task::getProject));
    needsSuites =
        tasks.stream()
            .anyMatch(task -> task instanceof FirsthandTask && !(task instanceof ReportTask));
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
    boolean isPartlyConfigured =
        root.getAllprojects().stream().anyMatch(project -> !project.getState().getExecuted());
    Facts given = new Facts();
    start.getProjectProperties().keySet().forEach(name -> given.with(name, ""));
    start.getSystemPropertiesArgs().keySet().forEach(name -> given.with(name, ""));
    layout.facts =
        new Facts()
            .with("tool", "gradle")
            .with("root", layout.root)
            .with("goals", layout.requested)
            .with("given", given)
            .with("chosen", Settings.digestsOfChosen(root))
            .with("init_scripts", start.getAllInitScripts())
            .with(
                "property_files",
                Arrays.asList(
                    new File(gradle.getGradleHomeDir(), Project.GRADLE_PROPERTIES),
                    new File(gradle.getGradleUserHomeDir(), Project.GRADLE_PROPERTIES)))
            .with("leaves_modules_out", isPartlyConfigured);
    // Not the build folder, which `clean` may delete while another project's tests start.
    File cache = start.getProjectCacheDir();
    layout.unpackInto.add(new File(cache == null ? root.file(".gradle") : cache, "firsthand"));
    layout.unpackInto.add(new File(gradle.getGradleUserHomeDir(), "firsthand"));

    Set<Project> all = new LinkedHashSet<>(Collections.singleton(root));
    all.addAll(projects.covered);
    List<Sources> sources = new ArrayList<>();
    for (Project project : all) {
      Sources own = projects.sourcesOf(project);
      sources.add(own);
      layout.modules.put(project.getPath(), module(project, own));
    }
    if (isPartlyConfigured || projects.skipsAll()) {
      return;
    }
    Sources.requireKnownNames(sources);
    for (Project project : root.getAllprojects()) {
      if (!projects.covered.contains(project)) {
        // From its own gradle.properties, as a project without the plugin has no block.
        Object value = project.getExtensions().getExtraProperties().getProperties().get(SKIP);
        Facts skip = new Facts().with("skip", value == null ? null : value.toString());
        Facts facts = describe(project, projects.sourcesOf(project));
        layout.outsiders.add(facts.with("role", "outsider").with("settings", skip));
      }
    }
    projects.covered.forEach(this::describeJvmsEarly);
  }

  /** With shards or without tests no test task runs, so now is the only time to ask one. */
  private void describeJvmsEarly(Project project) {
    Project leader = projects.leaderOf(project);
    List<Task> tasks = scheduled.getOrDefault(leader, Collections.emptyList());
    boolean bringsTests =
        tasks.stream()
            .anyMatch(task -> task instanceof GenerateTask || task instanceof CompareTask);
    boolean runsTestsOfShards =
        !projects.shardsOf(leader).isEmpty()
            && tasks.stream()
                .anyMatch(
                    task ->
                        task instanceof MutateTask
                            || task instanceof SuggestTask
                            || task instanceof StatesTask
                            || task instanceof CheckTask
                                && projects.settingsOf(leader).get("minMutationScore") != null);
    if (!bringsTests && !runsTestsOfShards) {
      return;
    }
    Module module = layout.modules.get(project.getPath());
    for (Test test : projects.suiteOf(project)) {
      Module.TestTask task = module.tests.get(test.getName());
      try {
        if (task != null) {
          task.launch = new Launch(test, module, task, layout);
        }
      } catch (RuntimeException e) {
        // A command that needs it says so.
        test.getLogger()
            .warn("Firsthand cannot tell how {} starts its JVMs: {}", task.path, e.toString());
      }
    }
  }

  private static Facts describe(Project project, Sources sources) {
    Code application = sources.application();
    return new Facts()
        .with("name", project.getName())
        .with("label", project.getPath())
        .with("directory", project.getProjectDir())
        .with("build_directory", project.getLayout().getBuildDirectory().getAsFile().get())
        .with("classes", application.classes)
        .with("sources", application.sources)
        .with("test_sources", Code.of(sources.tests()).sources)
        .with("unmeasurable", sources.unmeasurable);
  }

  private Module module(Project project, Sources sources) {
    Module module = new Module();
    module.path = project.getPath();
    module.leader = projects.leaderOf(project).getPath();
    module.isCovered = projects.covered.contains(project);
    module.isSkipped = projects.isSkipped(project);
    module.settings = projects.settingsOf(project).with("history", projects.historyOf(project));
    module.facts = describe(project, sources);
    List<Task> tasks = scheduled.getOrDefault(project, Collections.emptyList());
    tasks.forEach(task -> module.scheduled.add(task.getName()));
    module.bringsInGate =
        module.scheduled.contains("check") || tasks.stream().anyMatch(Publishing::publishes);
    if (module.isSkipped) {
      return module;
    }
    module.application.add(sources.application());
    module.facts.with(
        "is_compiled_now", !Collections.disjoint(module.application.tasks, module.scheduled));
    module.products.add(project.getLayout().getBuildDirectory().getAsFile().get());
    addProducts(tasks, sources, module);
    Set<Test> suite = needsSuites ? projects.suiteOf(project) : Collections.emptySet();
    for (Test test : new ArrayList<>(project.getTasks().withType(Test.class))) {
      boolean isKnown = test.getEnabled() || module.scheduled.contains(test.getName());
      if (isKnown && projects.isRecorded(test)) {
        module.tests.put(test.getName(), testTask(test, module, sources, suite.contains(test)));
      }
    }
    return module;
  }

  private void addProducts(List<Task> tasks, Sources sources, Module module) {
    TaskExecutionGraph graph = projects.root.getGradle().getTaskGraph();
    Map<File, Set<String>> madeFrom = new HashMap<>();
    for (Task task : tasks) {
      if (task instanceof AbstractArchiveTask) {
        madeFrom.put(
            ((AbstractArchiveTask) task).getArchiveFile().get().getAsFile(),
            graph.getDependencies(task).stream()
                .filter(input -> input.getProject() == task.getProject())
                .map(Task::getName)
                .collect(Collectors.toSet()));
      }
    }
    module.products.addAll(module.application.classes);
    module.products.addAll(madeFrom.keySet());
    for (Code code : sources.tests()) {
      madeFrom.forEach(
          (archive, names) -> {
            if (!Collections.disjoint(names, code.tasks)) {
              code.archives.add(archive);
            }
          });
      module.testCode.add(code);
      module.products.addAll(code.classes);
    }
  }

  private Module.TestTask testTask(Test test, Module module, Sources sources, boolean isChecked) {
    Project project = test.getProject();
    boolean isUnit = sources.unitTests.contains(test.getName());
    Module.TestTask task = new Module.TestTask();
    task.path = project.getBuildTreePath().replaceFirst(":?$", ":") + test.getName();
    task.output = Recorder.outputOf(test).get().getAsFile();
    task.isScheduled = module.scheduled.contains(test.getName());
    task.isEnabled = test.getEnabled();
    task.patterns.addAll(projects.filters.suiteOf(test));
    // The classes of a task that does not run may come from a configuration that cannot resolve.
    if (task.isEnabled && (task.isScheduled || isChecked || isUnit)) {
      task.code.add(sources.compiledInto(test.getTestClassesDirs().getFiles()));
    }
    Task compiler =
        task.isScheduled && !task.code.tasks.isEmpty()
            ? project.getTasks().findByName(task.code.tasks.get(0))
            : null;
    if (compiler instanceof JavaCompile) {
      JavaCompile compile = (JavaCompile) compiler;
      Integer release = compile.getOptions().getRelease().getOrNull();
      task.release = release == null ? compile.getSourceCompatibility() : release.toString();
      task.encoding = compile.getOptions().getEncoding();
    }
    task.facts =
        new Facts()
            .with("name", test.getPath())
            .with("label", task.path)
            .with("is_unit", isUnit)
            .with("is_checked", isChecked)
            .with("test_sources", task.code.sources)
            .with("output", task.isEnabled ? task.output : null);
    return task;
  }
}
