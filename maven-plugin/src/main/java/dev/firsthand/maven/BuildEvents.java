package dev.firsthand.maven;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;

/**
 * Lets a goal follow the rest of the build.
 *
 * <p>Setting the {@code argLine} property would be simpler, but a POM with a literal {@code
 * <argLine>} never reads it. The build's listener is told of each execution just before Maven
 * applies its configuration, and needs no extension, so this works from the command line too.
 */
final class BuildEvents implements ExecutionListener {
  /** Is told of the events of all modules. */
  interface Follower {
    /** An execution is about to start, or a module about to succeed. Throwing fails the module. */
    void before(ExecutionEvent event) throws LifecycleExecutionException;

    /** Maven has logged the event. */
    default void after(ExecutionEvent event) {}

    /** All modules are done, and Maven is about to print its summary. */
    default void atEnd() {}
  }

  private final ExecutionListener next;
  private final List<Follower> followers = new CopyOnWriteArrayList<>();

  private BuildEvents(ExecutionListener next) {
    this.next = next == null ? new AbstractExecutionListener() : next;
  }

  static void follow(MavenSession session, Follower follower) {
    MavenExecutionRequest request = session.getRequest();
    synchronized (request) {
      if (!(request.getExecutionListener() instanceof BuildEvents)) {
        request.setExecutionListener(new BuildEvents(request.getExecutionListener()));
      }
      ((BuildEvents) request.getExecutionListener()).followers.add(follower);
    }
  }

  /**
   * Maven takes an unchecked exception for a fault of its own and halts the reactor. This one it
   * treats as the failure of a goal, although a listener cannot declare it.
   */
  private void ask(ExecutionEvent event) {
    try {
      for (Follower follower : followers) {
        follower.before(event);
      }
    } catch (LifecycleExecutionException e) {
      BuildEvents.<RuntimeException>throwUndeclared(e);
    }
  }

  @SuppressWarnings("unchecked") // The cast is erased, which is the point.
  private static <T extends Exception> void throwUndeclared(Exception e) throws T {
    throw (T) e;
  }

  private void tell(Consumer<ExecutionEvent> listener, ExecutionEvent event) {
    listener.accept(event);
    if (event.getProject() != null) {
      followers.forEach(follower -> follower.after(event));
    }
  }

  @Override
  public void projectDiscoveryStarted(ExecutionEvent event) {
    tell(next::projectDiscoveryStarted, event);
  }

  @Override
  public void sessionStarted(ExecutionEvent event) {
    tell(next::sessionStarted, event);
  }

  @Override
  public void sessionEnded(ExecutionEvent event) {
    followers.forEach(Follower::atEnd);
    tell(next::sessionEnded, event);
  }

  @Override
  public void projectSkipped(ExecutionEvent event) {
    tell(next::projectSkipped, event);
  }

  @Override
  public void projectStarted(ExecutionEvent event) {
    tell(next::projectStarted, event);
  }

  @Override
  public void projectSucceeded(ExecutionEvent event) {
    ask(event);
    tell(next::projectSucceeded, event);
  }

  @Override
  public void projectFailed(ExecutionEvent event) {
    tell(next::projectFailed, event);
  }

  @Override
  public void mojoSkipped(ExecutionEvent event) {
    tell(next::mojoSkipped, event);
  }

  @Override
  public void mojoStarted(ExecutionEvent event) {
    ask(event);
    tell(next::mojoStarted, event);
  }

  @Override
  public void mojoSucceeded(ExecutionEvent event) {
    tell(next::mojoSucceeded, event);
  }

  @Override
  public void mojoFailed(ExecutionEvent event) {
    tell(next::mojoFailed, event);
  }

  @Override
  public void forkStarted(ExecutionEvent event) {
    tell(next::forkStarted, event);
  }

  @Override
  public void forkSucceeded(ExecutionEvent event) {
    tell(next::forkSucceeded, event);
  }

  @Override
  public void forkFailed(ExecutionEvent event) {
    tell(next::forkFailed, event);
  }

  @Override
  public void forkedProjectStarted(ExecutionEvent event) {
    tell(next::forkedProjectStarted, event);
  }

  @Override
  public void forkedProjectSucceeded(ExecutionEvent event) {
    tell(next::forkedProjectSucceeded, event);
  }

  @Override
  public void forkedProjectFailed(ExecutionEvent event) {
    tell(next::forkedProjectFailed, event);
  }
}
