package dev.firsthand.maven;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Dependency;
import org.apache.maven.plugin.PluginManagerException;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What only Maven can say of an execution's JVMs: which {@code java} they are, and their paths. */
final class TestJvm {
  private final Module module;
  private final TestExecution tests;

  /** The modules that share its report, whose code its tests are credited with. */
  private final List<Module> others;

  private Path chosenJava;
  private Facts run;

  TestJvm(Module module, TestExecution tests, List<Module> others) {
    this.module = module;
    this.tests = tests;
    this.others = others;
  }

  /** With the fault, if it cannot be recorded. */
  Facts describeRun() {
    if (run == null) {
      Facts jvm = describeCode();
      try {
        run = tests.describe(describeStart(jvm));
      } catch (FirsthandException e) {
        run = tests.describe(new Facts()).with("fault", e.getMessage());
      }
      run.with("jvm", jvm);
    }
    return run;
  }

  /** The class folders of this build that the tests can load: their module's, and those it uses. */
  private Facts describeCode() {
    List<Object> classes = new ArrayList<>();
    List<Object> testClasses = new ArrayList<>(Collections.singleton(tests.testClasses()));
    String own = tests.project.getBuild().getOutputDirectory();
    (module.settings.isOn("testFixtures") ? testClasses : classes).add(own);
    for (Module other : others) {
      for (Artifact used : tests.artifacts) {
        if (!Resolver.nameOf(used).equals(Resolver.nameOf(other.project.getArtifact()))
            || other.isPom()) {
          continue;
        } else if ("tests".equals(used.getClassifier())) {
          testClasses.add(other.project.getBuild().getTestOutputDirectory());
        } else {
          String folder = other.project.getBuild().getOutputDirectory();
          (other.settings.isOn("testFixtures") ? testClasses : classes).add(folder);
        }
      }
    }
    return new Facts().with("classes", classes).with("test_classes", testClasses);
  }

  /** Adds to the JVM's facts, and returns those of the execution. */
  private Facts describeStart(Facts described) throws FirsthandException {
    StepMojo.runAsGoal(module, tests.session, () -> chosenJava = chooseJava());
    Jvm jvm = chosenJava == null ? Jvm.current() : Jvm.at(chosenJava);
    TestClassPath classPath = new TestClassPath(module, tests);
    ModulePath modules = new ModulePath(tests, jvm, classPath.entries());
    described
        .with("java", jvm.executable())
        .with("agent", module.maven.natives(module, jvm).triedAgent())
        .with("classpath", modules.classPath)
        .with("module_path", modules.modulePath);
    List<Artifact> ofPlugin = new ArrayList<>();
    for (Dependency dependency : tests.plugin.getPlugin().getDependencies()) {
      ofPlugin.addAll(new Resolver(module).forPlugin(dependency));
    }
    return new Facts()
        .with("java_home", chosenJava == null ? null : jvm.home())
        .with("java_module", modules.module)
        .with("artifacts", Resolver.describe(classPath.artifacts))
        .with("plugin_dependencies", Resolver.describe(ofPlugin))
        .with("junit_version", loadSurefire().get("junit.version"))
        .with("plugin_artifacts", Resolver.describe(tests.plugin.getArtifacts()));
  }

  /** Maven loads a plugin only just before it runs. Returns the versions that it was built for. */
  private Properties loadSurefire() throws FirsthandException {
    Properties versions = new Properties();
    try (InputStream stream =
        module
            .maven
            .plugins
            .getPluginRealm(tests.session, tests.plugin)
            .getResourceAsStream("surefire.junit.version.properties")) {
      if (stream != null) {
        versions.load(stream);
      }
    } catch (IOException | PluginManagerException | PluginResolutionException e) {
      throw new FirsthandException("cannot load " + tests.plugin.getId(), e);
    }
    return versions;
  }

  /** Surefire's own setting, its own toolchain, or the build's. Null for Maven's JVM. */
  private Path chooseJava() {
    String java = tests.configuration.text("jvm");
    if (java == null) {
      Toolchain toolchain = toolchain(module.maven.toolchains);
      java = toolchain == null ? null : toolchain.findTool("java");
    }
    return java == null ? null : Paths.get(java).toAbsolutePath();
  }

  private Toolchain toolchain(ToolchainManager toolchains) {
    Xpp3Dom[] requirements = tests.configuration.children("jdkToolchain");
    if (requirements.length == 0) {
      Toolchain ofTheBuild = toolchains.getToolchainFromBuildContext("jdk", tests.session);
      if (ofTheBuild != null || tests.hasStarted) {
        return ofTheBuild;
      }
      requirements = PlannedTests.toolchainOf(tests.project);
    }
    Map<String, String> wanted = new HashMap<>();
    for (Xpp3Dom requirement : requirements) {
      wanted.put(requirement.getName(), tests.configuration.valueOf(requirement));
    }
    List<Toolchain> matches = toolchains.getToolchains(tests.session, "jdk", wanted);
    return wanted.isEmpty() || matches.isEmpty() ? null : matches.get(0);
  }
}
