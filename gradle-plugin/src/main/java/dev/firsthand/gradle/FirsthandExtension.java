package dev.firsthand.gradle;

import java.util.Map;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.Project;
import org.gradle.api.file.FileSystemLocationProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code firsthand} block. Its parameters are made from {@code parameters.txt}. */
public abstract class FirsthandExtension extends BlockParameters {
  static final String NAME = "firsthand";

  private final ObjectFactory objects;

  /** Called by Gradle. */
  @Inject
  public FirsthandExtension(ObjectFactory objects) {
    this.objects = objects;
  }

  static FirsthandExtension of(Project project) {
    return project.getExtensions().getByType(FirsthandExtension.class);
  }

  /** Adds rules, as JaCoCo's {@code violationRules} block does. */
  public void rules(Action<? super Rules> action) {
    action.execute(objects.newInstance(Rules.class, getRules()));
  }

  /** A subproject starts from its parent's settings, apart from those that name its own files. */
  @SuppressWarnings("unchecked") // Parameters of one name have one type.
  void inherit(FirsthandExtension parent) {
    Map<String, Object> inherited = parent.parameters();
    inherited.remove("testFixtures");
    inherited.forEach(
        (name, value) -> {
          Object own = parameters().get(name);
          if (own instanceof ListProperty) {
            ((ListProperty<Object>) own).convention((ListProperty<Object>) value);
          } else if (own instanceof Property && !(own instanceof FileSystemLocationProperty)) {
            ((Property<Object>) own).convention((Property<Object>) value);
          }
        });
    getNatives().convention(parent.getNatives());
  }
}
