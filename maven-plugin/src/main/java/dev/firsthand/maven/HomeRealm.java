package dev.firsthand.maven;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecutionException;

/**
 * Keeps all goals of a build in one class loader.
 *
 * <p>Maven loads a plugin anew for each module that has other extensions or plugin repositories,
 * such as one with {@code bundle} packaging. Goals of different loaders cannot share state.
 */
final class HomeRealm {
  private HomeRealm() {}

  /** The goal itself, or a copy of it in the loader of the build's first goal. */
  static Mojo twinOf(FirsthandMojo mojo) throws MojoExecutionException {
    ClassLoader own = HomeRealm.class.getClassLoader();
    ClassLoader home = (ClassLoader) BuildState.shared(mojo, "realm", () -> own);
    try {
      return home == own ? mojo : (Mojo) copy(mojo, home);
    } catch (ReflectiveOperationException e) {
      throw new MojoExecutionException("Firsthand: cannot join the other modules", e);
    }
  }

  /** Only our own objects are copied. Maven's and the JDK's are the same in every loader. */
  private static Object copy(Object value, ClassLoader home) throws ReflectiveOperationException {
    if (value instanceof List) {
      List<Object> copies = new ArrayList<>();
      for (Object element : (List<?>) value) {
        copies.add(copy(element, home));
      }
      return copies;
    }
    if (value == null || value.getClass().getClassLoader() != HomeRealm.class.getClassLoader()) {
      return value;
    }
    Object twin = home.loadClass(value.getClass().getName()).getConstructor().newInstance();
    Class<?> to = twin.getClass();
    for (Class<?> from = value.getClass(); from != Object.class; from = from.getSuperclass()) {
      for (Field field : from.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
          Field target = to.getDeclaredField(field.getName());
          field.setAccessible(true);
          target.setAccessible(true);
          target.set(twin, copy(field.get(value), home));
        }
      }
      to = to.getSuperclass();
    }
    return twin;
  }
}
