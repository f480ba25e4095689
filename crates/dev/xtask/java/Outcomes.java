import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What both launchers share: the list of test classes going in, and the outcomes coming out. */
final class Outcomes {
  /** The name of the only test method to run, or null for all. */
  static final String ONLY_METHOD = System.getProperty("launcher.method");

  private final Queue<String> lines = new ConcurrentLinkedQueue<>();

  /** Loads the classes that a file names, one on each line, without initialising them. */
  static Class<?>[] testClasses(String file) throws IOException, ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : Files.readAllLines(Paths.get(file))) {
      Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
      if (!Modifier.isAbstract(type.getModifiers())) {
        classes.add(type);
      }
    }
    return classes.toArray(new Class<?>[0]);
  }

  void add(String test, String outcome) {
    lines.add(test.replace('\n', ' ').replace('\r', ' ') + '\t' + outcome);
  }

  /** Exits as Surefire does, since a suite may leave threads behind. */
  void writeAndExit(String file) throws IOException {
    Files.write(Paths.get(file), String.join("\n", lines).getBytes("UTF-8"));
    System.exit(0);
  }
}
