package dev.firsthand.maven;

import java.util.Map;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Mojo;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** For the plugin's own use: takes the place of a goal that has to wait for the rules. */
@Mojo(name = "wait", threadSafe = true)
public final class StepMojo extends AbstractMojo {
  private static final String WORK = "work";

  /** Called by Maven. */
  public StepMojo() {}

  /** Makes an execution do nothing. */
  static void replace(MojoExecution execution, PluginDescriptor plugin) {
    execution.setMojoDescriptor(plugin.getMojo("wait"));
    execution.setConfiguration(new Xpp3Dom("configuration"));
  }

  /** Maven 4 answers some questions only while a goal of the module runs. */
  static void runAsGoal(Module module, MavenSession session, Runnable work) {
    PluginDescriptor plugin = module.maven.plugin;
    MojoExecution execution = new MojoExecution(plugin.getMojo("wait"));
    replace(execution, plugin);
    session.getPluginContext(plugin, session.getCurrentProject()).put(WORK, work);
    try {
      module.maven.plugins.executeMojo(session, execution);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void execute() {
    Map<?, ?> context = getPluginContext();
    Runnable work = (Runnable) context.remove(WORK);
    if (work != null) {
      work.run();
    }
  }
}
