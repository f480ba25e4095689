package dev.firsthand.worker;

import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs part of a JUnit 4 class or suite with its own runner. */
final class JUnit4 extends RunListener {
  private final Batch batch;
  private final Object notifier;
  private boolean isComplete;

  private JUnit4(Batch batch, Object notifier) {
    this.batch = batch;
    this.notifier = notifier;
  }

  static void run(Class<?> entry, Batch batch, RunListeners others)
      throws ReflectiveOperationException {
    Class<?> requests = Class.forName("org.junit.runner.Request");
    Object whole = requests.getMethod("aClass", Class.class).invoke(null, entry);
    Object part = requests.getMethod("filterWith", Filter.class).invoke(whole, new Chosen(batch));
    Object runner = requests.getMethod("getRunner").invoke(part);
    Object notifier = others.newNotifier();
    Reflect.call(
        notifier.getClass().getName(), notifier, "addListener", new JUnit4(batch, notifier));
    Reflect.call("org.junit.runner.Runner", runner, "run", notifier);
  }

  @Override
  public void testStarted(Description description) {
    isComplete = true;
    batch.startedShown(description.getDisplayName());
  }

  @Override
  public void testFailure(Failure failure) {
    String shown = failure.getDescription().getDisplayName();
    if (shown.endsWith("(" + Filter.class.getName() + ")")) {
      // The filter has left no test, as when there are no parameters. JUnit itself would pass.
      return;
    }
    Selector test = batch.findShown(shown);
    if (test != null) {
      batch.listener.failed(test, failure.getException());
    } else if (!shown.endsWith(")") || shown.startsWith("initializationError(")) {
      batch.failedAround(failure.getException());
    }
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    isComplete = false;
  }

  @Override
  public void testFinished(Description description) {
    Selector test = batch.findShown(description.getDisplayName());
    if (test != null) {
      batch.listener.finished(test, isComplete);
    }
    if (batch.listener.shouldStop()) {
      Reflect.get(notifier, "pleaseStop");
    }
  }

  private static final class Chosen extends Filter {
    private final Batch batch;

    Chosen(Batch batch) {
      this.batch = batch;
    }

    @Override
    public boolean shouldRun(Description description) {
      return batch.findShown(description.getDisplayName()) != null
          || description.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return "the chosen tests";
    }
  }
}
