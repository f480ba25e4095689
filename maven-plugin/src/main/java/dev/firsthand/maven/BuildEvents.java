package dev.firsthand.maven;

import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutionException;

/**
 * Lets the {@link Build} follow Maven's events.
 *
 * <p>Setting the {@code argLine} property would be simpler, but a POM with a literal {@code
 * <argLine>} never reads it. The build's listener is told of each execution just before Maven
 * applies its configuration, and needs no extension, so this works from the command line too.
 */
final class BuildEvents extends AbstractExecutionListener {
  private final ExecutionListener next;
  private final Build build;

  private BuildEvents(ExecutionListener next, Build build) {
    this.next = next == null ? new AbstractExecutionListener() : next;
    this.build = build;
  }

  static void tell(Build build, MavenSession session) {
    MavenExecutionRequest request = session.getRequest();
    request.setExecutionListener(new BuildEvents(request.getExecutionListener(), build));
  }

  /**
   * Maven takes an unchecked exception for a fault of its own and halts the reactor. This one it
   * treats as the failure of a goal, although a listener cannot declare it.
   */
  @SuppressWarnings("unchecked") // The cast is erased, which is the point.
  private static <T extends Exception> void throwUndeclared(LifecycleExecutionException e)
      throws T {
    throw (T) e;
  }

  @Override
  public void sessionEnded(ExecutionEvent event) {
    build.atEnd();
    next.sessionEnded(event);
  }

  @Override
  public void projectSkipped(ExecutionEvent event) {
    next.projectSkipped(event);
  }

  @Override
  public void projectStarted(ExecutionEvent event) {
    next.projectStarted(event);
  }

  @Override
  public void projectSucceeded(ExecutionEvent event) {
    try {
      build.beforeSuccess(event);
    } catch (LifecycleExecutionException e) {
      BuildEvents.<RuntimeException>throwUndeclared(e);
    }
    next.projectSucceeded(event);
  }

  @Override
  public void projectFailed(ExecutionEvent event) {
    next.projectFailed(event);
    build.moduleFailed(event);
  }

  @Override
  public void mojoSkipped(ExecutionEvent event) {
    next.mojoSkipped(event);
  }

  @Override
  public void mojoStarted(ExecutionEvent event) {
    try {
      build.beforeGoal(event);
    } catch (LifecycleExecutionException e) {
      BuildEvents.<RuntimeException>throwUndeclared(e);
    }
    next.mojoStarted(event);
    build.goalStarted(event);
  }

  @Override
  public void mojoSucceeded(ExecutionEvent event) {
    next.mojoSucceeded(event);
    build.goalEnded(event);
  }

  @Override
  public void mojoFailed(ExecutionEvent event) {
    next.mojoFailed(event);
    build.goalEnded(event);
  }

  @Override
  public void forkStarted(ExecutionEvent event) {
    next.forkStarted(event);
  }

  @Override
  public void forkSucceeded(ExecutionEvent event) {
    next.forkSucceeded(event);
  }

  @Override
  public void forkFailed(ExecutionEvent event) {
    next.forkFailed(event);
  }

  @Override
  public void forkedProjectStarted(ExecutionEvent event) {
    next.forkedProjectStarted(event);
  }

  @Override
  public void forkedProjectSucceeded(ExecutionEvent event) {
    next.forkedProjectSucceeded(event);
  }

  @Override
  public void forkedProjectFailed(ExecutionEvent event) {
    next.forkedProjectFailed(event);
  }
}
