package dev.firsthand.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firsthand.launcher.Facts;
import dev.firsthand.launcher.FirsthandException;
import dev.firsthand.launcher.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.plugin.MojoExecution;

/**
 * Tells the command line of each execution of Surefire and Failsafe. Nothing here fails a build.
 */
final class Recording {
  private final Maven maven;
  private final Modules modules;

  /** What was said at the start of each execution that runs right now. */
  private final Map<MojoExecution, Facts> running = new ConcurrentHashMap<>();

  Recording(Maven maven, Modules modules) {
    this.maven = maven;
    this.modules = modules;
  }

  void start(ExecutionEvent event) {
    Module module = modules.find(event.getProject());
    if (module == null || module.recorder() == null || !TestExecution.isOne(event)) {
      return;
    }
    module.hasSeenTests = true;
    TestExecution tests = new TestExecution(event);
    List<Module> others =
        module.isInWholeBuild() ? modules.ofWholeBuild() : Collections.emptyList();
    TestJvm jvm = new TestJvm(module, tests, others);
    module.testJvms.put(tests.runName(), jvm);
    attempt(
        module,
        !tests.isSkipped(),
        () -> {
          Facts run = tests.isSkipped() ? tests.describe() : jvm.describeRun();
          Reply reply = modules.askAboutTests(module, "start", run);
          Facts end = tests.describe();
          running.put(event.getMojoExecution(), end);
          try {
            if (reply.jvmOption != null) {
              tests.addJvmOption(reply.jvmOption);
            }
          } catch (FirsthandException e) {
            end.with("fault", e.getMessage());
          }
        });
  }

  void finish(ExecutionEvent event) {
    Facts run = running.remove(event.getMojoExecution());
    if (run != null) {
      Module module = modules.find(event.getProject());
      run.with("outcome", event.getType() == ExecutionEvent.Type.MojoFailed ? "failed" : null);
      attempt(module, true, () -> modules.askAboutTests(module, "finish", run));
    }
  }

  /** Call when a module is past its unit tests. If none started, the build cache skipped them. */
  void restoreIfCached(Module module) {
    if (maven.buildCache.isPresent()
        && !module.hasSeenTests
        && module.recorder() != null
        && TestExecution.bindsUnitTests(module.project)
        && Reactor.reaches(maven.session, "test")) {
      module.hasSeenTests = true;
      module.isRestored = true;
      attempt(module, true, () -> modules.askAboutTests(module, "restore", null));
    }
  }

  private interface Step {
    void take() throws FirsthandException;
  }

  private void attempt(Module module, boolean runsTests, Step step) {
    String fault;
    try {
      step.take();
      return;
    } catch (FirsthandException e) {
      fault = e.getMessage();
    } catch (RuntimeException | LinkageError e) {
      // Our own fault, or a Maven that has changed.
      maven.log.debug(e);
      fault = e + "; run with -X for details";
    }
    if (runsTests) {
      module.fault = fault;
      maven.warnOnce("Firsthand: not recording: " + fault);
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
