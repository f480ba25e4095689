package dev.firsthand.maven;

import dev.firsthand.launcher.Arguments;
import dev.firsthand.launcher.FirsthandException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.model.Plugin;

/**
 * Tells the runs of a module how their tests start, if they were recorded on another machine. Where
 * this machine still has what the recording build said, with its command line, that is kept.
 */
final class HandOver {
  private final FirsthandMojo module;
  private final List<Path> shards;

  HandOver(FirsthandMojo module, List<Path> shards) {
    this.module = module;
    this.shards = shards;
  }

  void perform() throws FirsthandException {
    List<String> recorded = Arrays.asList(module.runs().names());
    if (recorded.isEmpty() && shards.isEmpty()) {
      return;
    }
    Map<String, TestJvm> byRun = new LinkedHashMap<>(module.state().testJvms);
    if (!shards.isEmpty() || !byRun.keySet().containsAll(recorded)) {
      defineProperties();
      for (TestExecution tests : PlannedTests.of(module)) {
        byRun.putIfAbsent(tests.runName(), new TestJvm(module, tests));
      }
    }
    for (TestJvm jvm : byRun.values()) {
      if (!shards.isEmpty() || recorded.contains(jvm.tests().runName())) {
        handOver(jvm);
      }
    }
  }

  private void handOver(TestJvm jvm) throws FirsthandException {
    TestExecution tests = jvm.tests();
    requireKnownArgLine(tests);
    Arguments arguments =
        new Arguments()
            .flag("if-missing", true)
            .option("data", module.data())
            .each("shard", shards)
            .option("run", tests.runName())
            .option("root", Reactor.root(module.session))
            .option("test-classes", tests.testClasses())
            .and(jvm.arguments());
    module.firsthand(jvm.jvm()).handOver(module.baseDirectory(), arguments);
  }

  /** Defines what the usual goals before the tests would have: ours, and dependency:properties. */
  private void defineProperties() throws FirsthandException {
    Properties properties = module.project.getProperties();
    properties.putIfAbsent("argLine", "");
    Plugin plugin = module.project.getPlugin("org.apache.maven.plugins:maven-dependency-plugin");
    if (plugin != null
        && plugin.getExecutions().stream().anyMatch(run -> run.getGoals().contains("properties"))) {
      for (Artifact artifact : new Resolver(module).testDependencies()) {
        properties.putIfAbsent(
            artifact.getDependencyConflictId(), artifact.getFile().getAbsolutePath());
      }
    }
  }

  private void requireKnownArgLine(TestExecution tests) throws FirsthandException {
    if (tests.hasStarted()) {
      return;
    }
    for (String option : tests.argLine()) {
      if (TestExecution.inFirstFork(option).matches("(?s).*[$@]\\{.+}.*")) {
        throw new FirsthandException(
            "the argLine of "
                + module.project.getArtifactId()
                + " uses a property that only the lifecycle sets; put `"
                + (tests.isSurefire() ? "test" : "verify")
                + " -DskipTests` before this goal");
      }
    }
  }
}
