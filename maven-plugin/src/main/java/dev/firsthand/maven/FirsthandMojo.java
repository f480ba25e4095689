package dev.firsthand.maven;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.ProjectBuilder;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositorySystem;

/**
 * What every goal does: it joins the {@link Build}. The goals are made from {@code parameters.txt},
 * and their fields only tell Maven of the parameters, whose values {@link Configuration} reads.
 *
 * <p>A goal joins when it is configured, not when it runs: Maven's build cache configures the goals
 * of a module that it restores, and runs none.
 */
public abstract class FirsthandMojo extends AbstractMojo {
  @Inject ToolchainManager toolchains;
  @Inject BuildPluginManager plugins;
  @Inject LifecycleExecutor lifecycle;
  @Inject ProjectBuilder projectBuilder;
  @Inject RepositorySystem repositories;
  @Inject ProjectDependenciesResolver projectDependencies;

  private MavenSession session;
  private MojoExecution execution;
  private Callable<?> work;

  FirsthandMojo() {}

  /** Called by Maven. */
  @Parameter(name = "session", defaultValue = "${session}", readonly = true, required = true)
  public void setSession(MavenSession session) {
    this.session = session;
    join();
  }

  /** Called by Maven. */
  @Parameter(
      name = "execution",
      defaultValue = "${mojoExecution}",
      readonly = true,
      required = true)
  public void setExecution(MojoExecution execution) {
    this.execution = execution;
    join();
  }

  /**
   * Maven loads a plugin anew for each module that has other extensions or plugin repositories, so
   * the build is shared through an interface of the JDK. A static field would outlive it, in mvnd.
   */
  @SuppressWarnings("unchecked")
  private void join() {
    if (session == null || execution == null) {
      return;
    }
    PluginDescriptor plugin = execution.getMojoDescriptor().getPluginDescriptor();
    Map<String, Object> context = session.getPluginContext(plugin, session.getProjects().get(0));
    Object entrance =
        context.computeIfAbsent(plugin.getVersion(), key -> Build.follow(this, session, plugin));
    work =
        ((BiFunction<MavenSession, MojoExecution, Callable<?>>) entrance).apply(session, execution);
  }

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    try {
      work.call();
    } catch (MojoFailureException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new MojoExecutionException("Firsthand: " + e, e);
    }
  }
}
