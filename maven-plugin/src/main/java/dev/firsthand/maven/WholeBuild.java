package dev.firsthand.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.project.MavenProject;

/**
 * All modules of a build as one subject. The top POM is their parent, so its goals run first. They
 * leave their steps here, to be taken when the last module is done.
 */
final class WholeBuild implements BuildEvents.Follower {
  /** What a goal does once for all modules. */
  interface Step {
    void take() throws MojoFailureException;
  }

  private final FirsthandMojo leader;
  private final Map<String, FirsthandMojo> members = new ConcurrentHashMap<>();
  private final Set<String> awaited = ConcurrentHashMap.newKeySet();
  private final List<Step> steps = new CopyOnWriteArrayList<>();

  private WholeBuild(FirsthandMojo leader) {
    this.leader = leader;
  }

  /** False if Maven was asked for only some of the modules; the module's state then says so. */
  static boolean join(FirsthandMojo mojo, Step step) throws MojoFailureException {
    MavenSession session = mojo.session;
    MavenProject top = session.getTopLevelProject();
    String plugin = mojo.plugin.getPluginLookupKey();
    if (session.getProjects().size() < session.getAllProjects().size()
        || !session.getRequest().isRecursive()
        || hasLocalParent(top) && top.getParent().getPlugin(plugin) != null) {
      mojo.state().partial = "only part of the build runs";
      return false;
    }
    Map<String, Object> shared = session.getPluginContext(mojo.plugin, top);
    String key = WholeBuild.class.getName();
    boolean leads = mojo.project.getId().equals(top.getId());
    if (leads && !shared.containsKey(key)) {
      WholeBuild created = new WholeBuild(mojo);
      shared.put(key, created);
      BuildEvents.follow(session, created);
    }
    if (!(shared.get(key) instanceof WholeBuild)) {
      throw new MojoFailureException(
          "Firsthand: wholeBuild must be set in the top POM, which must be this module's parent");
    }
    WholeBuild build = (WholeBuild) shared.get(key);
    mojo.whole = build;
    if (leads) {
      build.steps.add(step);
      session.getProjects().stream()
          .filter(module -> top.getPlugin(plugin) == null || module.getPlugin(plugin) != null)
          .forEach(module -> build.awaited.add(module.getId()));
    } else if (mojo.getClass() == build.leader.getClass()
        && !settings(mojo).equals(settings(build.leader))) {
      throw new MojoFailureException(
          "Firsthand: a whole build takes its rules and globs from the top POM; move those of this"
              + " module there, or set wholeBuild to false in it");
    }
    if (!mojo.hasPomPackaging()) {
      build.members.putIfAbsent(mojo.project.getId(), mojo);
    }
    return true;
  }

  /** Whether its parent is a POM in the same checkout that has modules. */
  static boolean hasLocalParent(MavenProject module) {
    MavenProject parent = module.getParent();
    return parent != null && parent.getFile() != null && !parent.getModules().isEmpty();
  }

  private static String settings(FirsthandMojo mojo) {
    return mojo.selection() + " " + (mojo instanceof GateMojo ? ((GateMojo) mojo).rules() : "");
  }

  FirsthandMojo leader() {
    return leader;
  }

  /** Those that have joined so far, in the reactor's order. */
  List<FirsthandMojo> modules() {
    List<FirsthandMojo> modules = new ArrayList<>();
    for (MavenProject module : leader.session.getProjects()) {
      if (members.containsKey(module.getId())) {
        modules.add(members.get(module.getId()));
      }
    }
    return modules;
  }

  @Override
  public synchronized void before(ExecutionEvent event) throws LifecycleExecutionException {
    if (event.getType() != ExecutionEvent.Type.ProjectSucceeded
        || !awaited.remove(event.getProject().getId())
        || !awaited.isEmpty()) {
      return;
    }
    List<Step> due = new ArrayList<>(steps);
    steps.clear();
    try {
      // The record goal's step comes last, so that a new baseline is there for its rules.
      if (leader instanceof RecordMojo) {
        due.add(due.remove(0));
      }
      for (Step step : due) {
        step.take();
      }
    } catch (MojoFailureException e) {
      throw new LifecycleExecutionException(leader.execution, leader.project, e);
    }
  }
}
