package org.junit.runner;

import java.util.ArrayList;

/** Only to compile against; the project's own JUnit is what runs. */
public abstract class Description {
  public abstract String getDisplayName();

  public abstract ArrayList<Description> getChildren();
}
