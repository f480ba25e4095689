package dev.firsthand.mutate;

/**
 * What the rewritten classes call: each mutant is compiled in, and does nothing unless it is on.
 * Mutants are numbered from 1; 0 stands for none. {@code schema.rs} knows the other numbers.
 */
public final class Switch {
  /** Hears where each mutant is reached, and whether it would change a value there. */
  public interface Listener {
    void note(int mutant, boolean differs, boolean way);
  }

  public static final int MUTANTS = Integer.getInteger("firsthand.mutants") + 1;

  /** The mutant that is on, or during a survey all. */
  private static final boolean[] WATCHED = new boolean[MUTANTS];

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
  private static Listener survey;

  /** Whether the mutant has changed a value since this was last cleared. */
  static boolean hasInfected;

  private Switch() {}

  public static void turnOn(int mutant) {
    WATCHED[active] = false;
    active = mutant;
    WATCHED[mutant] = mutant != 0;
  }

  public static void report(Listener to) {
    survey = to;
    java.util.Arrays.fill(WATCHED, 1, MUTANTS, to != null);
  }

  private static boolean strikes(int mutant, boolean differs, boolean way) {
    Listener listening = survey;
    if (listening != null) {
      listening.note(mutant, differs, way);
      return false;
    }
    hasInfected |= differs;
    return differs;
  }

  /** Whether to leave out a call. */
  public static boolean skips(int mutant) {
    return WATCHED[mutant] && strikes(mutant, true, false);
  }

  public static boolean nullifies(Object value, int mutant) {
    return WATCHED[mutant] && strikes(mutant, value != null, false);
  }

  public static Object objects(Object value, Object other, int mutant) {
    return WATCHED[mutant] && strikes(mutant, value != other, false) ? other : value;
  }

  /** Whether to jump. The relation has a bit each for less, equal and greater. */
  public static boolean compare(int a, int b, int relation, int negated, int shifted) {
    boolean jumps = (relation & (a < b ? 1 : a == b ? 2 : 4)) != 0;
    return WATCHED[negated] | WATCHED[shifted] ? decide(jumps, a == b, negated, shifted) : jumps;
  }

  private static boolean decide(boolean jumps, boolean areEqual, int negated, int shifted) {
    boolean flips = WATCHED[shifted] && strikes(shifted, areEqual, false);
    return jumps ^ (flips || (WATCHED[negated] && strikes(negated, true, jumps)));
  }

  public static boolean compare(Object a, Object b, int relation, int negated, int shifted) {
    return compare(a == b ? 0 : 1, 0, relation, negated, shifted);
  }

  /** The low four bits of {@code swap} are the operation, and the next four the mutant's. */
  public static int compute(int a, int b, int swap, int mutant) {
    return (int) (WATCHED[mutant] ? either(a, b, swap, mutant, 31) : apply(a, b, swap & 15, 31));
  }

  public static long compute(long a, long b, int swap, int mutant) {
    return WATCHED[mutant] ? either(a, b, swap, mutant, 63) : apply(a, b, swap & 15, 63);
  }

  public static float compute(float a, float b, int swap, int mutant) {
    // Rounding twice gives the same float for these operations.
    float value = (float) apply(a, b, swap & 15);
    if (!WATCHED[mutant]) {
      return value;
    }
    float other = (float) apply(a, b, swap >> 4);
    return strikes(mutant, Float.compare(value, other) != 0, false) ? other : value;
  }

  public static double compute(double a, double b, int swap, int mutant) {
    double value = apply(a, b, swap & 15);
    if (!WATCHED[mutant]) {
      return value;
    }
    double other = apply(a, b, swap >> 4);
    return strikes(mutant, Double.compare(value, other) != 0, false) ? other : value;
  }

  private static long either(long a, long b, int swap, int mutant, int topBit) {
    int own = swap & 15;
    int other = swap >> 4;
    boolean differs = b == 0 && (own == DIVIDE || own == REMAINDER || other == DIVIDE);
    differs =
        differs || (apply(a, b, own, topBit) ^ apply(a, b, other, topBit)) << 63 - topBit != 0;
    return apply(a, b, strikes(mutant, differs, false) ? other : own, topBit);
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
        return (a & -1L >>> 63 - topBit) >>> (b & topBit);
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
