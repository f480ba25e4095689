package dev.firsthand.gradle;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.VerificationException;

/**
 * Describes a project, or a whole build, to the command line and relays its reply. The tasks of
 * each goal and their options are made from {@code parameters.txt}.
 */
@UntrackedTask(because = "what it prints is its result, and it is quicker than a fingerprint")
public abstract class FirsthandTask extends DefaultTask {
  private Provider<BuildState> service;
  private String projectPath;
  private String goal;

  FirsthandTask() {}

  final void connect(Provider<BuildState> service, String projectPath, String goal) {
    this.service = service;
    this.projectPath = projectPath;
    this.goal = goal;
  }

  /** The JaCoCo data that the build names. It may be made by other tasks. */
  @Internal
  protected abstract ConfigurableFileCollection getJacocoFiles();

  /** The data folders of other machines. */
  @Internal
  protected abstract ConfigurableFileCollection getShards();

  /** Its options, by the names of their parameters. */
  abstract Map<String, Object> parameters();

  /** Called by Gradle. */
  @TaskAction
  public final void run() {
    BuildState build = service.get();
    Layout layout = build.layout();
    Module own = layout.modules.get(projectPath);
    if (layout.fault != null) {
      if (build.isNews(getName() + layout.fault)) {
        giveUp(build, layout.fault, true);
      }
    } else if (!own.leader.equals(projectPath)) {
      if (!own.isSkipped && !layout.modules.get(own.leader).scheduled.contains(getName())) {
        String task = own.leader.replaceFirst(":?$", ":") + getName();
        throw new GradleException(
            "Firsthand: " + projectPath + " is part of a whole build; run " + task + " for it");
      }
    } else if (layout.ledBy(projectPath).isEmpty()) {
      build.note("skipped");
    } else {
      try {
        lead(build, own);
      } catch (FirsthandException e) {
        giveUp(build, e.getMessage(), !own.settings.isOff("haltOnFailure"));
      }
    }
  }

  private void lead(BuildState build, Module home) throws FirsthandException {
    Layout layout = build.layout();
    List<Module> members = layout.ledBy(home.path);
    boolean hasFailed = build.awaitTestsOf(members);
    // Without the plugin in the root project, the rules that all members share are the build's.
    Module leader = home.isCovered ? home : members.get(0);
    Facts options = Settings.of(parameters());
    options.with("shards", getShards().getFiles()).with("jacocoFiles", getJacocoFiles().getFiles());

    List<Module> modules = new ArrayList<>(members);
    modules.remove(home);
    modules.add(0, home);
    List<Facts> described = new ArrayList<>();
    Map<String, String> variables = new HashMap<>();
    for (Module module : modules) {
      List<Facts> runs = new ArrayList<>();
      for (Module.TestTask task : module.tests.values()) {
        TestRun run = build.runs.get(task.path);
        runs.add(TestRun.describe(task, run, build.resultOf(task.path)));
        Launch launch = run == null ? task.launch : run.launch();
        if (launch != null) {
          variables.putAll(launch.fromEarlierShell);
        }
      }
      Facts settings = new Facts().and(module.settings);
      described.add(
          module
              .describe(members.contains(module) ? "member" : "container")
              .with("settings", module == leader ? settings.and(options) : settings)
              .with("is_parent", module == home)
              .with("has_failed", hasFailed)
              .with("runs", runs));
    }
    if (!home.settings.isOff("wholeBuild")) {
      described.addAll(layout.outsiders);
    }

    boolean isAsked = layout.requested.stream().anyMatch(getName()::equalsIgnoreCase);
    boolean isBroughtIn = members.stream().anyMatch(module -> module.bringsInGate);
    Facts request =
        new Facts()
            .with("goal", goal)
            .with("is_asked", isAsked || goal.equals("check") && !isBroughtIn)
            .with("gate_follows", home.scheduled.contains(Wiring.CHECK))
            .with("leader", modules.indexOf(leader))
            .with("is_whole_build", members.size() > 1)
            .with(
                "is_one_of_several", home.settings.isOff("wholeBuild") && layout.modules.size() > 1)
            .with("memory", build.memories.get(home.path));
    // They are meant for workers, and must not move the command's own state folder.
    boolean runsMutants = goal.equals("check") && leader.settings.get("minMutationScore") != null;
    boolean hasWorkers = Firsthand.runsTests(goal) || runsMutants;
    variables.keySet().removeIf(name -> !hasWorkers || name.equals("XDG_STATE_HOME"));
    Firsthand.announce(goal, build);
    Reply reply = build.ask(home, "goal", described, request, variables);
    build.memories.put(home.path, reply.memory);
    if (reply.heldReport != null) {
      build.heldReports.put(home.path, reply.heldReport);
    } else if (goal.equals("check")) {
      build.heldReports.remove(home.path);
    }
    if (reply.failure != null) {
      throw new VerificationException(reply.failure.trim());
    }
  }

  /** Something kept the command line from answering. A report never fails a build for that. */
  private void giveUp(BuildState build, String reason, boolean halts) {
    if (goal.equals("report")) {
      build.warnOnce("Firsthand: no report: " + reason);
    } else if (!goal.equals("check")) {
      throw new GradleException("Firsthand: " + goal + " failed: " + reason);
    } else if (halts) {
      throw new VerificationException("Firsthand: the rules cannot be checked: " + reason);
    } else {
      build.warnOnce("Firsthand: the rules cannot be checked: " + reason);
    }
  }
}
