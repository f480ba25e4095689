package dev.firsthand.mutate;

import java.util.Arrays;

/**
 * What mutant schemata call: each mutant is compiled in, and does nothing unless it is active.
 * Mutants are numbered from 1; 0 stands for none. {@code schemata.rs} knows the other numbers.
 */
public final class MutantSwitch {
  /** Hears where each mutant is reached, and whether it would change a value there. */
  public interface Listener {
    void reached(int mutant, boolean infects, boolean isJumpTaken);
  }

  public static final int MUTANTS = Integer.getInteger("firsthand.mutants") + 1;

  /** The mutant that is active, or all while there is a listener. */
  private static final boolean[] ENABLED = new boolean[MUTANTS];

  private static final int ADD = 0;
  private static final int SUBTRACT = 1;
  private static final int MULTIPLY = 2;
  private static final int DIVIDE = 3;
  private static final int REMAINDER = 4;
  private static final int NEGATE = 5;
  private static final int FIRST = 6;
  private static final int SECOND = 7;
  private static final int LEFT = 8;
  private static final int RIGHT = 9;
  private static final int UNSIGNED_RIGHT = 10;
  private static final int AND = 11;
  private static final int OR = 12;

  private static int active;
  private static Listener listener;

  /** Whether the mutant has changed a value since this was last cleared. */
  static boolean hasInfected;

  private MutantSwitch() {}

  public static void activate(int mutant) {
    ENABLED[active] = false;
    active = mutant;
    ENABLED[mutant] = mutant != 0;
  }

  /** While there is a listener, no mutant changes anything. Null ends that. */
  public static void listen(Listener newListener) {
    listener = newListener;
    Arrays.fill(ENABLED, 1, MUTANTS, newListener != null);
  }

  /** Whether the mutant is to change the value now. */
  private static boolean takesEffect(int mutant, boolean differs, boolean isJumpTaken) {
    Listener listening = listener;
    if (listening != null) {
      listening.reached(mutant, differs, isJumpTaken);
      return false;
    }
    hasInfected |= differs;
    return differs;
  }

  /** For a mutant that counts as a change wherever it is reached, such as a removed call. */
  public static boolean isActive(int mutant) {
    return ENABLED[mutant] && takesEffect(mutant, true, false);
  }

  public static boolean nullifies(Object value, int mutant) {
    return ENABLED[mutant] && takesEffect(mutant, value != null, false);
  }

  public static Object choose(Object value, Object other, int mutant) {
    return ENABLED[mutant] && takesEffect(mutant, value != other, false) ? other : value;
  }

  /**
   * The key for a switch whose cases and default the mutant swaps. {@code caseKeys} has the keys of
   * the cases, each between commas.
   */
  public static int swapDefault(int key, String caseKeys, int firstKey, int otherKey, int mutant) {
    if (!isActive(mutant)) {
      return key;
    }
    return caseKeys.contains("," + key + ",") ? otherKey : firstKey;
  }

  /** Whether to jump. The relation has a bit each for less, equal and greater. */
  public static boolean compare(int a, int b, int relation, int negated, int otherBoundary) {
    boolean jumps = (relation & (a < b ? 1 : a == b ? 2 : 4)) != 0;
    return ENABLED[negated] | ENABLED[otherBoundary]
        ? decide(jumps, a == b, negated, otherBoundary)
        : jumps;
  }

  private static boolean decide(boolean jumps, boolean areEqual, int negated, int otherBoundary) {
    boolean flips = ENABLED[otherBoundary] && takesEffect(otherBoundary, areEqual, false);
    return jumps ^ (flips || (ENABLED[negated] && takesEffect(negated, true, jumps)));
  }

  public static boolean compare(Object a, Object b, int relation, int negated, int otherBoundary) {
    return compare(a == b ? 0 : 1, 0, relation, negated, otherBoundary);
  }

  /** The low four bits of {@code operations} are the original, and the next four the mutant's. */
  public static int compute(int a, int b, int operations, int mutant) {
    return (int)
        (ENABLED[mutant] ? either(a, b, operations, mutant, 31) : apply(a, b, operations & 15, 31));
  }

  public static long compute(long a, long b, int operations, int mutant) {
    return ENABLED[mutant]
        ? either(a, b, operations, mutant, 63)
        : apply(a, b, operations & 15, 63);
  }

  public static float compute(float a, float b, int operations, int mutant) {
    // Rounding twice gives the same float for these operations.
    float value = (float) apply(a, b, operations & 15);
    if (!ENABLED[mutant]) {
      return value;
    }
    float other = (float) apply(a, b, operations >> 4);
    return takesEffect(mutant, Float.compare(value, other) != 0, false) ? other : value;
  }

  public static double compute(double a, double b, int operations, int mutant) {
    double value = apply(a, b, operations & 15);
    if (!ENABLED[mutant]) {
      return value;
    }
    double other = apply(a, b, operations >> 4);
    return takesEffect(mutant, Double.compare(value, other) != 0, false) ? other : value;
  }

  private static long either(long a, long b, int operations, int mutant, int topBit) {
    int own = operations & 15;
    int other = operations >> 4;
    boolean dividesByZero = b == 0 && (divides(own) || divides(other));
    boolean differs =
        dividesByZero
            || (apply(a, b, own, topBit) ^ apply(a, b, other, topBit)) << (63 - topBit) != 0;
    return apply(a, b, takesEffect(mutant, differs, false) ? other : own, topBit);
  }

  private static boolean divides(int operation) {
    return operation == DIVIDE || operation == REMAINDER;
  }

  /** For ints, {@code topBit} is 31 and only the low half of the result counts. */
  private static long apply(long a, long b, int operation, int topBit) {
    switch (operation) {
      case FIRST:
        return a;
      case ADD:
        return a + b;
      case SUBTRACT:
        return a - b;
      case MULTIPLY:
        return a * b;
      case DIVIDE:
        return a / b;
      case REMAINDER:
        return a % b;
      case NEGATE:
        return -a;
      case SECOND:
        return b;
      case LEFT:
        return a << (b & topBit);
      case RIGHT:
        return a >> (b & topBit);
      case UNSIGNED_RIGHT:
        return (a & (-1L >>> (63 - topBit))) >>> (b & topBit);
      case AND:
        return a & b;
      case OR:
        return a | b;
      default:
        return a ^ b;
    }
  }

  private static double apply(double a, double b, int operation) {
    switch (operation) {
      case FIRST:
        return a;
      case ADD:
        return a + b;
      case SUBTRACT:
        return a - b;
      case MULTIPLY:
        return a * b;
      case DIVIDE:
        return a / b;
      case REMAINDER:
        return a % b;
      case NEGATE:
        return -a;
      default:
        return b;
    }
  }
}
