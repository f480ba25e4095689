import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.ParentRunner;
import org.junit.runners.model.RunnerScheduler;

/** Runs JUnit 3 and 4 tests. Arguments: the list of classes, the outcome file, the threads. */
@RunListener.ThreadSafe
final class JUnit4Launcher extends RunListener {
  private final Outcomes outcomes = new Outcomes();
  private final Map<Description, String> notPassed = new ConcurrentHashMap<>();

  public static void main(String[] arguments) throws Exception {
    ParentRunner<?> suite =
        (ParentRunner<?>) Request.classes(Outcomes.testClasses(arguments[0])).getRunner();
    int threads = Integer.parseInt(arguments[2]);
    if (threads > 1) {
      suite.setScheduler(new ClassesInParallel(threads));
    }
    if (Outcomes.ONLY_METHOD != null) {
      suite.filter(new OnlyMethod());
    }
    JUnit4Launcher listener = new JUnit4Launcher();
    JUnitCore junit = new JUnitCore();
    junit.addListener(listener);
    junit.run(suite);
    // What is left never finished: classes whose set-up failed.
    listener.notPassed.forEach((test, how) -> listener.outcomes.add(test.getDisplayName(), how));
    listener.outcomes.writeAndExit(arguments[1]);
  }

  @Override
  public void testFailure(Failure failure) {
    notPassed.put(failure.getDescription(), "FAILED");
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    notPassed.put(failure.getDescription(), "ABORTED");
  }

  @Override
  public void testFinished(Description test) {
    String outcome = notPassed.remove(test);
    outcomes.add(test.getDisplayName(), outcome == null ? "SUCCESSFUL" : outcome);
  }

  /** Lets each invocation of the method through, and the suites around it. */
  private static final class OnlyMethod extends Filter {
    @Override
    public boolean shouldRun(Description node) {
      if (node.isSuite()) {
        return node.getChildren().stream().anyMatch(this::shouldRun);
      }
      return (node.getMethodName() + "[").startsWith(Outcomes.ONLY_METHOD + "[");
    }

    @Override
    public String describe() {
      return Outcomes.ONLY_METHOD;
    }
  }

  /** What Surefire does with {@code parallel=classes}. */
  private static final class ClassesInParallel implements RunnerScheduler {
    private final ExecutorService pool;
    private final List<CompletableFuture<?>> started = new ArrayList<>();

    ClassesInParallel(int threads) {
      pool = Executors.newFixedThreadPool(threads);
    }

    @Override
    public void schedule(Runnable testClass) {
      started.add(CompletableFuture.runAsync(testClass, pool));
    }

    @Override
    public void finished() {
      pool.shutdown();
      started.forEach(CompletableFuture::join);
    }
  }
}
