package dev.firsthand.gradle;

import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;

/** The {@code rules} block. */
public abstract class Rules {
  private final ListProperty<Rule> rules;
  private final ObjectFactory objects;

  /** Called by Gradle. */
  @Inject
  public Rules(ListProperty<Rule> rules, ObjectFactory objects) {
    this.rules = rules;
    this.objects = objects;
  }

  /** Adds a rule. */
  public void rule(Action<? super Rule> action) {
    Rule rule = objects.newInstance(Rule.class);
    action.execute(rule);
    rules.add(rule);
  }
}
