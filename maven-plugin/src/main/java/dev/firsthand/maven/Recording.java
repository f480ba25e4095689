package dev.firsthand.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugin.MojoExecution;

/** Tells the command line of each execution of tests. Nothing here fails a build. */
final class Recording {
  private static final String FAIL_IF_EMPTY = "failIfNoTests";

  private final Maven maven;
  private final Modules modules;

  private final Map<MojoExecution, TestExecution> running = new ConcurrentHashMap<>();

  Recording(Maven maven, Modules modules) {
    this.maven = maven;
    this.modules = modules;
  }

  void start(ExecutionEvent event) {
    Module module = modules.find(event.getProject());
    if (module != null && module.skipsIntegrationTests && TestExecution.isVerify(event)) {
      new Configuration(event.getSession(), event.getMojoExecution()).set(FAIL_IF_EMPTY, "false");
    }
    if (module == null || module.recorder() == null || !TestExecution.isOne(event)) {
      return;
    }
    module.hasSeenTests = true;
    attempt(module, () -> start(module, event));
  }

  private void start(Module module, ExecutionEvent event) throws FirsthandException {
    MojoExecution execution = event.getMojoExecution();
    TestExecution tests =
        new TestExecution(event.getSession(), event.getProject(), execution, true);
    List<Module> others = new ArrayList<>();
    if (module.isInWholeBuild()) {
      others.addAll(modules.ofWholeBuild());
      others.addAll(modules.leftOutBeside(module));
    }
    TestJvm jvm = new TestJvm(module, tests, others);
    module.testJvms.add(jvm);
    try {
      Facts run = tests.isSkipped() ? tests.describe(new Facts()) : jvm.describeRun();
      Reply reply = modules.askAboutTests(module, "start", run);
      if (reply.jvmOption != null) {
        tests.configuration.append("argLine", reply.jvmOption);
      }
      if (!reply.excludes.isEmpty()) {
        tests.configuration.addItems("excludes", reply.excludes);
        // The suite has tests, whether or not any is due.
        tests.configuration.set(FAIL_IF_EMPTY, "false");
        module.skipsIntegrationTests |= !execution.getGoal().equals("test");
      }
      if (reply.isPartOfSuite) {
        maven.buildCache.refuseEntries();
      }
      running.put(execution, tests);
    } catch (FirsthandException e) {
      // Tests that are skipped lose nothing.
      if (!tests.isSkipped()) {
        throw e;
      }
    }
  }

  void finish(ExecutionEvent event) {
    TestExecution tests = running.remove(event.getMojoExecution());
    if (tests != null) {
      Module module = modules.find(event.getProject());
      Facts end = new Facts().with("has_failed", event.getType() == ExecutionEvent.Type.MojoFailed);
      attempt(module, () -> modules.askAboutTests(module, "finish", tests.describe(end)));
    }
  }

  /** Call when a module is past its unit tests. If none started, the build cache skipped them. */
  void restoreIfCached(Module module) {
    if (maven.buildCache.isPresent()
        && !module.hasSeenTests
        && module.recorder() != null
        && TestExecution.phasesOfTests(module.project).contains("test")
        && Reactor.reaches(maven.session, "test")) {
      module.hasSeenTests = true;
      module.isRestored = true;
      attempt(module, () -> modules.askAboutTests(module, "restore", null));
    }
  }

  private interface Step {
    void take() throws FirsthandException;
  }

  private void attempt(Module module, Step step) {
    try {
      step.take();
    } catch (FirsthandException | RuntimeException | LinkageError e) {
      // Our own fault, or a Maven that has changed, may not fail the tests either.
      maven.log.debug(e);
      module.fault =
          e instanceof FirsthandException ? e.getMessage() : e + "; run with -X for details";
      maven.warnOnce("Firsthand: not recording: " + module.fault);
      markOlderRuns(module);
    }
  }

  /** The command line would have done so: no later build may judge them for these tests. */
  private void markOlderRuns(Module module) {
    Object named = module.settings.get("outputDirectory");
    Path usual = Paths.get(module.project.getBuild().getDirectory(), "firsthand");
    Path data = named == null ? usual : module.directory().resolve(named.toString());
    try {
      if (Files.isDirectory(data)) {
        Files.write(data.resolve("partial.txt"), "Firsthand could not run".getBytes(UTF_8));
      }
    } catch (IOException e) {
      maven.log.debug(e);
    }
  }
}
