package dev.firsthand.gradle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** A rule as JaCoCo's plugin takes it. The command line judges the words. */
public abstract class Rule {
  private final ObjectFactory objects;
  private final List<Limit> limits = new ArrayList<>();

  /** Called by Gradle. */
  @Inject
  public Rule(ObjectFactory objects) {
    this.objects = objects;
  }

  /** Whether the rule holds. It does by default. */
  public abstract Property<Boolean> getEnabled();

  /** {@code BUNDLE}, {@code PACKAGE}, {@code SOURCEFILE}, {@code CLASS} or {@code METHOD}. */
  public abstract Property<String> getElement();

  /** Globs on the names of the elements to judge. */
  public abstract ListProperty<String> getIncludes();

  /** Globs on the names of the elements to leave out. */
  public abstract ListProperty<String> getExcludes();

  /** Adds a limit. */
  public void limit(Action<? super Limit> action) {
    Limit limit = objects.newInstance(Limit.class);
    action.execute(limit);
    limits.add(limit);
  }

  /** The values of {@code --rule}. Without a limit it is one for the command line to refuse. */
  List<String> texts() {
    if (!getEnabled().getOrElse(true)) {
      return Collections.emptyList();
    }
    StringBuilder subject = new StringBuilder("element=" + getElement().getOrElse("BUNDLE"));
    getIncludes().get().forEach(glob -> subject.append(",includes=").append(glob));
    getExcludes().get().forEach(glob -> subject.append(",excludes=").append(glob));
    return limits.isEmpty()
        ? Collections.singletonList(subject.toString())
        : limits.stream().map(limit -> subject + limit.text()).collect(Collectors.toList());
  }
}
