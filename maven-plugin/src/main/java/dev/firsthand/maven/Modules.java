package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import dev.firsthand.maven.Module.Goal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.MavenExecutionResult;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/** The modules that have joined, and the requests about those that share a report. */
final class Modules {
  private final Maven maven;
  private final Map<String, Module> byId = new ConcurrentHashMap<>();

  /** What the command line asks us to keep of the whole build's report. */
  private Object memory;

  Modules(Maven maven) {
    this.maven = maven;
  }

  Module add(MavenProject project, Facts settings) {
    return byId.computeIfAbsent(project.getId(), id -> new Module(maven, project, settings));
  }

  /** Null if no goal has come to it. A forked lifecycle has a copy of the project. */
  Module find(MavenProject project) {
    return byId.get(project.getId());
  }

  /** Those that count for the whole build so far, in the reactor's order. */
  List<Module> ofWholeBuild() {
    return maven.session.getProjects().stream()
        .map(this::find)
        .filter(Objects::nonNull)
        .filter(module -> module.isInWholeBuild() && !module.goals.isEmpty())
        .collect(Collectors.toList());
  }

  /** Those that {@code -pl} or {@code -rf} leaves out, but that share a module's report. */
  List<Module> leftOutBeside(Module module) {
    List<Module> leftOut = new ArrayList<>();
    String plugin = maven.plugin.getPluginLookupKey();
    if (module.settings.isOn("recordPartial") || !maven.all.isComplete) {
      return leftOut;
    }
    boolean isAsked = module.recorder() != null && module.recorder().isAsked();
    for (MavenProject project : maven.all.projects) {
      if (!maven.session.getProjects().contains(project)
          && (isAsked || project.getPlugin(plugin) != null)) {
        leftOut.add(new Module(maven, project, Configuration.declaredIn(project, maven)));
      }
    }
    leftOut.removeIf(other -> other.settings.isOn("skip") || !other.isInWholeBuild());
    return leftOut;
  }

  /** The one whose settings of a goal lead: the top POM, else a parent, else the first. */
  Module leaderOf(String key) {
    Comparator<Module> topFirst = Comparator.comparing(module -> !isTop(module));
    return ofWholeBuild().stream()
        .filter(module -> module.goals.containsKey(key))
        .min(topFirst.thenComparing(module -> !module.isPom()))
        .orElseThrow(IllegalStateException::new);
  }

  /** A request about the tests of one module. */
  Reply askAboutTests(Module module, String step, Facts run) throws FirsthandException {
    String key = module.recorder().key();
    List<Facts> described = new ArrayList<>();
    int leader = 0;
    if (module.isInWholeBuild() && !isTop(module)) {
      described.add(describeTop(key));
      if (!isTop(leaderOf(key))) {
        described.add(leaderOf(key).describe(key).with("role", "container"));
        leader = 1;
      }
    }
    described.add(module.describe(key).and(Switches.of(maven.session, module.project)));
    Facts more = placeOf(module).with("run", run).with("leader", leader);
    Reply reply = maven.ask(module, step, described, more);
    module.progress = reply.progress;
    return reply;
  }

  /** Runs a goal for its module, or for the whole build that the module leads. */
  void run(Module leader, Goal goal) throws MojoFailureException {
    goal.hasRun = true;
    Firsthand.announce(goal.name(), maven);
    Facts more = new Facts().with("goal", goal.name()).with("is_asked", goal.isAsked());
    String failure;
    try {
      for (Module module : sharingWith(leader)) {
        if (module.fault != null) {
          throw new FirsthandException(module.fault);
        }
      }
      Reply reply = ask(leader, goal.key(), "goal", more, false);
      if (reply.needsJvms) {
        reply = ask(leader, goal.key(), "goal", more.with("has_jvms", true), true);
      }
      failure = reply.failure;
    } catch (FirsthandException e) {
      failure = failureWithoutReply(leader, goal, e.getMessage());
    }
    if (failure != null) {
      throw new MojoFailureException(failure);
    }
  }

  /** Tells the command line that the build has failed. */
  void abort(Module leader) {
    MavenExecutionResult result = maven.session.getResult();
    boolean hasSkippedModules =
        maven.session.getProjects().stream()
            .anyMatch(
                other ->
                    !other.getPackaging().equals("pom") && result.getBuildSummary(other) == null);
    try {
      Facts more = new Facts().with("has_skipped_modules", hasSkippedModules);
      ask(leader, leader.recorder().key(), "abort", more, false);
    } catch (FirsthandException e) {
      maven.log.debug(e);
    }
  }

  /** Without the command line, only a report may pass, and a gate that had no tests to judge. */
  private String failureWithoutReply(Module leader, Goal goal, String reason) {
    List<Module> sharing = sharingWith(leader);
    boolean hasFault = sharing.stream().anyMatch(module -> module.fault != null);
    boolean hasTested = hasFault || sharing.stream().anyMatch(module -> module.progress != null);
    boolean hasRules =
        sharing.stream()
            .flatMap(module -> module.goals().stream())
            .anyMatch(peer -> peer.settings.hasRules());
    boolean isGate =
        goal.name().equals("record") && hasRules && hasTested || goal.name().equals("check");
    if (isGate ? !goal.settings.isOff("haltOnFailure") : !goal.name().matches("record|report")) {
      return "Firsthand: "
          + (isGate ? "the rules cannot be checked: " : goal.name() + " failed: ")
          + reason;
    } else if (!hasFault && (hasTested || !goal.name().equals("record"))) {
      maven.warnOnce("Firsthand: no report: " + reason);
    }
    return null;
  }

  private List<Module> sharingWith(Module module) {
    return module.isInWholeBuild() ? ofWholeBuild() : Collections.singletonList(module);
  }

  private Reply ask(Module leader, String key, String step, Facts more, boolean withJvms)
      throws FirsthandException {
    List<Facts> described = new ArrayList<>();
    List<Module> sharing = new ArrayList<>(sharingWith(leader));
    sharing.sort(Comparator.comparing(module -> !isTop(module)));
    if (leader.isInWholeBuild() && !isTop(sharing.get(0))) {
      described.add(describeTop(key));
    }
    int position = described.size() + sharing.indexOf(leader);
    boolean isRecording = byId.values().stream().anyMatch(module -> module.hasRecordGoal);
    // The other goals work on just the modules that the user has chosen.
    boolean isAboutAll = isRecording && key.matches("(record|report|check|baseline)@.*");
    List<Module> leftOut =
        leader.isInWholeBuild() && isAboutAll ? leftOutBeside(leader) : Collections.emptyList();
    for (Module module : sharing) {
      Object summary = maven.session.getResult().getBuildSummary(module.project);
      Facts facts = module.describe(key).with("has_failed", summary instanceof BuildFailure);
      described.add(facts.with("runs", withJvms ? module.describeTestJvms() : null));
    }
    for (Module module : leftOut) {
      if (isTop(module)) {
        described.set(0, module.describeLeftOut());
        position = 0;
      } else {
        described.add(module.describeLeftOut());
      }
    }
    for (MavenProject project : maven.all.projects) {
      Module module = find(project);
      // A goal of the command line runs in every module, but comes too late for its tests.
      boolean lacksPlugin =
          maven.session.getProjects().contains(project)
              ? module == null || isRecording && !module.hasRecordGoal
              : !leftOut.isEmpty()
                  && project.getPlugin(maven.plugin.getPluginLookupKey()) == null
                  && leftOut.stream().noneMatch(other -> other.project == project);
      if (leader.isInWholeBuild() && lacksPlugin) {
        Facts skip = new Facts().with("skip", project.getProperties().get("firsthand.skip"));
        described.add(Module.describe(project, "outsider", skip));
      }
    }
    Facts all = placeOf(leader).and(more).with("leader", position);
    all.with("memory", leader.isInWholeBuild() ? memory : leader.memory);
    Reply reply = maven.ask(leader, step, described, all);
    if (leader.isInWholeBuild()) {
      memory = reply.memory;
    } else {
      leader.memory = reply.memory;
    }
    return reply;
  }

  private Facts placeOf(Module module) {
    boolean isAlone = !module.isInWholeBuild();
    return new Facts()
        .with("is_whole_build", !isAlone)
        .with("is_one_of_several", isAlone && Reactor.hasLocalParent(module.project));
  }

  /** It gets the files of the whole build, even if it does not count or is built last. */
  private Facts describeTop(String key) {
    Module top = find(maven.all.top);
    boolean hasJoined = top != null && top.isInWholeBuild() && !top.goals.isEmpty();
    Facts facts = hasJoined ? top.describe(key) : Module.describe(maven.all.top, "", new Facts());
    return facts.with("role", "container");
  }

  private boolean isTop(Module module) {
    return module.project.getId().equals(maven.all.top.getId());
  }
}
