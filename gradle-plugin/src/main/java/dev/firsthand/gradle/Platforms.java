package dev.firsthand.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;

/**
 * The source sets of Kotlin Multiplatform and Android, which Gradle itself does not know. They are
 * read by name, since those plugins may be in a class loader that we cannot see.
 */
final class Platforms {
  /** Where the Android plugin and annotation processors put the sources of a variant. */
  private static final String GENERATED =
      "source/buildConfig/%s source/kapt/%s ksp/%s/java ksp/%s/kotlin ap_generated_sources/%s/out"
          + " data_binding_base_class_source_out/%s/out";

  private Platforms() {}

  static void addTo(Sources sources, Project project) {
    boolean hasJvmTarget = false;
    boolean hasAndroidTarget = false;
    List<File> shared = new ArrayList<>();
    if (project.getPluginManager().hasPlugin("org.jetbrains.kotlin.multiplatform")) {
      Object kotlin = project.getExtensions().getByName("kotlin");
      for (Object target : list(kotlin, "targets")) {
        String platform = property(target, "platformType").toString();
        hasAndroidTarget |= platform.equals("androidJvm");
        if (platform.equals("jvm")) {
          hasJvmTarget = true;
          addJvmTarget(sources, target);
        }
      }
      for (Object set : list(kotlin, "sourceSets")) {
        if (property(set, "name").toString().matches("(common|android)(Main|Test|UnitTest)")) {
          shared.addAll(folders(set, "kotlin"));
        }
      }
    }
    // The code that both have would count twice.
    if (!hasJvmTarget
        && (hasAndroidTarget || project.getPluginManager().hasPlugin("com.android.base"))) {
      addAndroid(sources, project, shared);
    }
  }

  /** Whether a test task is of another variant than the one that is measured. */
  static boolean isOtherVariant(Task test, Sources sources) {
    boolean isOfAndroid = test.getClass().getName().startsWith("com.android.");
    return isOfAndroid && !sources.unitTests.contains(test.getName());
  }

  private static void addJvmTarget(Sources sources, Object target) {
    String name = property(target, "name").toString();
    sources.mainSets.add(name + "Main");
    sources.unitTests.add(name + "Test");
    for (Object compilation : list(target, "compilations")) {
      Code code = sources.named(name + capitalized(property(compilation, "name").toString()));
      Object classes = property(property(compilation, "output"), "classesDirs");
      code.classes.addAll(((FileCollection) classes).getFiles());
      list(compilation, "allKotlinSourceSets")
          .forEach(set -> code.sources.addAll(folders(set, "kotlin")));
      code.tasks.add(property(compilation, "compileAllTaskName").toString());
      code.tasks.add(property(compilation, "compileKotlinTaskName").toString());
    }
  }

  /** Every variant has the same classes, so one is measured: the first debug variant. */
  private static void addAndroid(Sources sources, Project project, List<File> ofKotlin) {
    Object android = project.getExtensions().findByName("android");
    String task =
        project.getTasks().getNames().stream()
            .filter(name -> name.matches("test[A-Z].*UnitTest"))
            .min(Comparator.comparing(name -> !name.endsWith("DebugUnitTest")))
            .orElse(null);
    if (android == null || task == null) {
      sources.unmeasurable = "it has no Android variant with local unit tests";
      return;
    }
    sources.unitTests.add(task);
    String variant = task.replaceAll("^test|UnitTest$", "");
    Code main = compiledBy(sources.named("main"), project, variant);
    Code tests = compiledBy(sources.named("test"), project, variant + "UnitTest");
    for (Object set : list(android, "sourceSets")) {
      String name = property(set, "name").toString();
      String part = name.replaceFirst("^(main$|test)", "").toLowerCase(Locale.ROOT);
      if (variant.toLowerCase(Locale.ROOT).contains(part)) {
        Code code = name.startsWith("test") ? tests : main;
        code.sources.addAll(folders(set, "java"));
        code.sources.addAll(folders(set, "kotlin"));
      }
    }
    for (File folder : ofKotlin) {
      (folder.getParent().endsWith("Test") ? tests : main).sources.add(folder);
    }
    File generated = project.getLayout().getBuildDirectory().dir("generated").get().getAsFile();
    String folder = Character.toLowerCase(variant.charAt(0)) + variant.substring(1);
    for (String pattern : GENERATED.split(" ")) {
      main.sources.add(new File(generated, String.format(pattern, folder)));
    }
  }

  private static Code compiledBy(Code code, Project project, String variant) {
    for (String compiler : new String[] {"JavaWithJavac", "Kotlin", "KotlinAndroid"}) {
      Task task = project.getTasks().findByName("compile" + variant + compiler);
      if (task != null) {
        code.tasks.add(task.getName());
        code.classes.add(project.file(property(task, "destinationDirectory")));
      }
    }
    return code;
  }

  private static List<File> folders(Object sourceSet, String language) {
    List<File> folders = new ArrayList<>();
    list(property(sourceSet, language), "srcDirs").forEach(folder -> folders.add((File) folder));
    return folders;
  }

  private static Iterable<?> list(Object owner, String name) {
    return (Iterable<?>) property(owner, name);
  }

  private static Object property(Object owner, String name) {
    return InvokerHelper.invokeMethod(owner, "get" + capitalized(name), null);
  }

  static String capitalized(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
