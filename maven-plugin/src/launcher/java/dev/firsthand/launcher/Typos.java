package dev.firsthand.launcher;

import java.util.Collection;
import java.util.Locale;

/** Build tools ignore a property that nothing reads. For a rule, that would be a gate left open. */
public final class Typos {
  private static final String GATE = "min.*|max.*|rules|baseline|changedSince|wholeBuild";

  private Typos() {}

  /** The known parameter of a gate that {@code name} comes close to, or null. */
  public static String gateParameterLike(String name, Collection<String> known) {
    for (String parameter : known) {
      if (parameter.matches(GATE) && distance(name, parameter) <= 1 + parameter.length() / 8) {
        return parameter;
      }
    }
    return null;
  }

  /** How many letters must be added, dropped or changed, whatever their case. */
  private static int distance(String one, String other) {
    String a = one.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    String b = other.toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
        } else {
          int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
