import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.MethodFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform. Arguments: the list of classes, the outcome file. */
final class PlatformLauncher implements TestExecutionListener {
  private final Outcomes outcomes = new Outcomes();

  public static void main(String[] arguments) throws Exception {
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(
                Arrays.stream(Outcomes.testClasses(arguments[0]))
                    .map(DiscoverySelectors::selectClass)
                    .collect(Collectors.toList()));
    if (Outcomes.ONLY_METHOD != null) {
      request.filters(
          MethodFilter.includeMethodNamePatterns(".*#" + Pattern.quote(Outcomes.ONLY_METHOD)));
    }
    PlatformLauncher listener = new PlatformLauncher();
    LauncherFactory.create().execute(request.build(), listener);
    listener.outcomes.writeAndExit(arguments[1]);
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    if (node.isTest() || result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      outcomes.add(node.getUniqueId(), result.getStatus().name());
    }
  }
}
