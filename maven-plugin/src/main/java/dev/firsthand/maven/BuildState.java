package dev.firsthand.maven;

import dev.firsthand.launcher.Firsthand;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What the goals of all modules share during one run of Maven. */
final class BuildState {
  /** The messages that were given for all modules. */
  final Set<String> said = ConcurrentHashMap.newKeySet();

  /** The ids of the modules in which any goal of ours has run, if only to skip. */
  final Set<String> visited = ConcurrentHashMap.newKeySet();

  /** Those of them in which the record goal has. */
  final Set<String> recording = ConcurrentHashMap.newKeySet();

  /** The native files that are unpacked, by JVM and setting. Lock it to use it. */
  final Map<String, Firsthand> natives = new HashMap<>();

  private WholeBuild whole;

  static BuildState of(FirsthandMojo mojo) {
    return (BuildState) shared(mojo, "state", BuildState::new);
  }

  /** The one value of this name in the build. A static field would outlive it, under mvnd. */
  static Object shared(FirsthandMojo mojo, String name, Supplier<Object> first) {
    return mojo.session
        .getPluginContext(mojo.plugin, mojo.session.getProjects().get(0))
        .computeIfAbsent(mojo.plugin.getVersion() + " " + name, key -> first.get());
  }

  synchronized WholeBuild whole(FirsthandMojo mojo) {
    if (whole == null) {
      whole = new WholeBuild(mojo.session);
      BuildEvents.follow(mojo.session, whole);
    }
    return whole;
  }
}
