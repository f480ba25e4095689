package dev.firsthand.launcher;

import java.util.ArrayList;
import java.util.List;

/** What {@code firsthand check} printed, taken apart. */
public final class Verdict {
  private static final String HEADLINE = "Firsthand: ";

  public final boolean passed;

  /** The summary that {@code --report} puts first. */
  public final List<String> report;

  /** What came of the rules. */
  public final List<String> lines;

  /**
   * @param module the one whose own rules were checked, or null
   * @throws FirsthandException if the command came to no verdict
   */
  public Verdict(Output output, String module) throws FirsthandException {
    int start = output.out.size() - 1;
    while (start >= 0 && !output.out.get(start).startsWith(HEADLINE)) {
      start--;
    }
    if (output.isError() || start < 0) {
      throw new FirsthandException(output.summary());
    }
    passed = output.exitCode == 0;
    report = output.out.subList(0, start);
    lines = new ArrayList<>(output.out.subList(start, output.out.size()));
    if (module != null) {
      lines.set(0, HEADLINE + "in " + module + ", " + lines.get(0).substring(HEADLINE.length()));
    }
  }
}
