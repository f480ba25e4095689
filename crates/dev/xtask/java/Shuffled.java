import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.notification.Failure;

/** Runs the JUnit 4 tests of some classes, mixed in the order that a seed gives. */
public final class Shuffled {
  private Shuffled() {}

  /** Takes the seed and the classes, and prints each failure. */
  public static void main(String[] arguments) throws ClassNotFoundException {
    List<Request> tests = new ArrayList<>();
    for (int at = 1; at < arguments.length; at++) {
      Class<?> type = Class.forName(arguments[at]);
      for (Description test : Request.aClass(type).getRunner().getDescription().getChildren()) {
        tests.add(Request.method(type, test.getMethodName()));
      }
    }
    Collections.shuffle(tests, new Random(Long.parseLong(arguments[0])));
    int failed = 0;
    for (Request test : tests) {
      for (Failure failure : new JUnitCore().run(test).getFailures()) {
        System.out.println(failure);
        failed++;
      }
    }
    System.exit(failed == 0 ? 0 : 1);
  }
}
