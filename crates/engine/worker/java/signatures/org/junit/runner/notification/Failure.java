package org.junit.runner.notification;

import org.junit.runner.Description;

/** Only to compile against; the project's own JUnit is what runs. */
public abstract class Failure {
  public abstract Description getDescription();

  public abstract Throwable getException();
}
