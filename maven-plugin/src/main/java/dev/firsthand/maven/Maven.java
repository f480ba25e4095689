package dev.firsthand.maven;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.ToNumberPolicy;
import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.Firsthand;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Host;
import dev.firsthand.launcher.Jvm;
import dev.firsthand.launcher.Reply;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectBuildingException;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/** One run of Maven: its services, its log, and the way from it to the command line. */
final class Maven implements Host {
  private static final Gson JSON =
      new GsonBuilder().setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE).create();

  final MavenSession session;
  final PluginDescriptor plugin;
  final AllModules all;
  final BuildCache buildCache;
  final ToolchainManager toolchains;
  final BuildPluginManager plugins;
  final LifecycleExecutor lifecycle;
  final RepositorySystem repositories;
  final ProjectDependenciesResolver projectDependencies;
  final Log log;

  private final Facts shared;

  /** Modules that are judged alone may each have the same to say, so it is cleared after each. */
  final Set<String> said = ConcurrentHashMap.newKeySet();

  private final Map<Object, List<Facts>> resolved = new ConcurrentHashMap<>();
  private final Map<String, Firsthand> natives = new HashMap<>();

  Maven(FirsthandMojo first, MavenSession session, PluginDescriptor plugin) {
    this.session = session;
    this.plugin = plugin;
    buildCache = new BuildCache(session, plugin);
    toolchains = first.toolchains;
    plugins = first.plugins;
    lifecycle = first.lifecycle;
    repositories = first.repositories;
    projectDependencies = first.projectDependencies;
    log = first.getLog();
    MavenProject top = Reactor.top(session);
    all = new AllModules(session, plugin.getPluginLookupKey());
    Facts settings = Configuration.declaredIn(top, this);
    try {
      if (!settings.isOn("recordPartial") && !settings.isOn("skip")) {
        all.complete(session, first.projectBuilder);
      }
    } catch (ProjectBuildingException | RuntimeException e) {
      // A fault in another module's POM is none of this build's, which then records nothing.
      log.debug(e);
    }

    Properties given = new Properties();
    given.putAll(session.getSystemProperties());
    given.keySet().removeIf(name -> name.toString().startsWith("env."));
    given.putAll(session.getUserProperties());
    // Maven knows our prefix only if the top POM names us.
    boolean isDeclared = top.getPlugin(plugin.getPluginLookupKey()) != null;
    shared =
        new Facts()
            .with("tool", "maven")
            .with("root", all.root())
            .with("started_unix_millis", session.getStartTime().getTime())
            .with("goals", Reactor.goals(session))
            .with("goal_prefix", (isDeclared ? plugin.getGoalPrefix() : plugin.getId()) + ":")
            .with("given", given)
            .with("chosen", session.getUserProperties())
            .with("models", all.digestOfModels())
            .with("leaves_modules_out", all.leavesSomeOut)
            .with("knows_all_modules", all.isComplete)
            .with("has_build_cache", buildCache.isPresent());
  }

  /** Sends a request with the native files that {@code module} has chosen. */
  Reply ask(Module module, String step, List<Facts> modules, Facts more) throws FirsthandException {
    Facts request = new Facts().and(shared).with("step", step).with("modules", modules).and(more);
    Path start = Paths.get(System.getProperty("user.dir"));
    while (true) {
      request.with("resolved", resolved);
      Reply reply =
          natives(module, Jvm.current()).ask(request, this, start, Collections.emptyMap());
      if (reply.missingArtifacts.isEmpty()) {
        return reply;
      }
      for (Object missing : reply.missingArtifacts) {
        resolved.put(missing, new Resolver(module).describe(missing.toString()));
      }
    }
  }

  /** The native files for a JVM. The first module that needs them unpacks them for all. */
  synchronized Firsthand natives(Module module, Jvm jvm) throws FirsthandException {
    Object named = module.settings.get("natives");
    Path own = named == null ? null : module.directory().resolve(named.toString());
    // In `mvn test clean`, the first module would take them from under the others.
    String owner = session.getGoals().lastIndexOf("clean") > 0 ? module.project.getId() : "";
    String key = jvm.executable() + " " + own + " " + owner;
    if (!natives.containsKey(key) || !natives.get(key).isInPlace()) {
      Path repository = session.getRequest().getLocalRepositoryPath().toPath().toAbsolutePath();
      List<Path> places =
          Arrays.asList(
              Paths.get(module.project.getBuild().getDirectory(), "firsthand-natives"),
              repository.resolve(".cache/firsthand"));
      natives.put(key, own == null ? Firsthand.unpack(places, jvm) : Firsthand.in(own, jvm));
    }
    return natives.get(key);
  }

  /** Expressions are evaluated for the current project, which at the end is the last one. */
  MavenSession sessionOf(MavenProject project) {
    MavenSession own = session.clone();
    own.setCurrentProject(project);
    return own;
  }

  @Override
  public String toJson(Map<String, Object> object) {
    return JSON.toJson(object);
  }

  @Override
  public Map<?, ?> fromJson(String json) {
    return JSON.fromJson(json, Map.class);
  }

  @Override
  public synchronized void info(String text) {
    Arrays.stream(text.split("\n")).forEach(log::info);
  }

  @Override
  public synchronized void warn(String text) {
    Arrays.stream(text.split("\n")).forEach(log::warn);
  }

  @Override
  public boolean isNews(String text) {
    return said.add(text);
  }
}
