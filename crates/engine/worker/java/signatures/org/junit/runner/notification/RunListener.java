package org.junit.runner.notification;

import org.junit.runner.Description;

/** Only to compile against; the project's own JUnit is what runs. */
public abstract class RunListener {
  public abstract void testStarted(Description description);

  public abstract void testFailure(Failure failure);

  public abstract void testAssumptionFailure(Failure failure);

  public abstract void testFinished(Description description);
}
