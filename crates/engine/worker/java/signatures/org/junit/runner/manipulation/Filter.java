package org.junit.runner.manipulation;

import org.junit.runner.Description;

/** Only to compile against; the project's own JUnit is what runs. */
public abstract class Filter {
  public abstract boolean shouldRun(Description description);

  public abstract String describe();
}
