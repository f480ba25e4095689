package dev.firsthand.gradle;

import org.gradle.api.provider.Property;

/** The {@code firsthand} block of a {@code Test} task. */
public interface FirsthandTestExtension {
  /** Whether this task is recorded. One that is not counts for no report and no rule. */
  Property<Boolean> getEnabled();
}
