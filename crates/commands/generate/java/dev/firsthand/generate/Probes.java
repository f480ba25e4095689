package dev.firsthand.generate;

import dev.firsthand.guard.Noticing;
import dev.firsthand.sequences.Call;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the probes of {@code src/instrument} call: the branch distance of one sequence to each goal.
 */
public final class Probes {
  static final int GOALS = Integer.getInteger("firsthand.goals");
  private static final double UNREACHED = Double.POSITIVE_INFINITY;
  private static final int MAX_ARRAY_LENGTH = 100_000;
  private static final int MAX_TEXT = 64;

  // By goal: the least distance, the position of the statement that had it, and what was compared.
  static final double[] DISTANCES = new double[GOALS];
  static final int[] POSITIONS = new int[GOALS];
  static final double[] LEFT = new double[GOALS];
  static final double[] RIGHT = new double[GOALS];
  static final String[] TEXTS = new String[GOALS];

  /** The goals with a distance. */
  static final List<Integer> REACHED = new ArrayList<>();

  private static final Map<List<Object>, Boolean> IS_INHERITED = new HashMap<>();

  /** The one that runs the sequence. No other counts. */
  private static Thread thread;

  private static int position;

  /** The statement's call, until a method has been entered. */
  private static Call awaited;

  private static Object receiver;

  /** Whether the sequence has asked for a huge array. */
  static boolean hasRefusedArray;

  static {
    Arrays.fill(DISTANCES, UNREACHED);
  }

  private Probes() {}

  static void clear() {
    REACHED.forEach(goal -> DISTANCES[goal] = UNREACHED);
    REACHED.clear();
    hasRefusedArray = false;
  }

  static void listen(int statement, Call call, Object receiverOfCall) {
    thread = Thread.currentThread();
    position = statement;
    awaited = call;
    receiver = receiverOfCall;
  }

  static void stopListening() {
    thread = null;
    awaited = null;
  }

  public static void hit(int goal) {
    note(goal, 0, 0, 0);
  }

  /** The goal is that a statement calls this very method. */
  public static void enter(int goal, String owner, String name, int arity) {
    Call call = awaited;
    awaited = null;
    if (call != null && call.name.equals(name) && call.arity() == arity) {
      if (receiver == null
          ? call.owner.equals(owner)
          : dispatchesTo(receiver.getClass(), owner, call)) {
        hit(goal);
      }
    }
  }

  /** Whether no class below the owner overrides the method. */
  private static boolean dispatchesTo(Class<?> type, String owner, Call call) {
    if (type.getName().equals(owner)) {
      return true;
    }
    List<Object> key = Arrays.asList(type, owner, call.name, call.arity());
    return IS_INHERITED.computeIfAbsent(key, unused -> !isOverridden(type, owner, call));
  }

  private static boolean isOverridden(Class<?> type, String owner, Call call) {
    Class<?> below = type;
    while (below != null && !below.getName().equals(owner)) {
      for (Method method : below.getDeclaredMethods()) {
        if (!method.isBridge()
            && method.getName().equals(call.name)
            && method.getParameterCount() == call.arity()) {
          return true;
        }
      }
      below = below.getSuperclass();
    }
    return false;
  }

  /** Three goals: less, equal and greater. */
  public static void compare(int a, int b, int goal) {
    noteOrder(Integer.compare(a, b), a, b, 1, goal);
  }

  public static int compare(long a, long b, int goal) {
    return noteOrder(Long.compare(a, b), a, b, 1, goal);
  }

  /** Gives {@code unordered} if either is no number. */
  public static int compare(double a, double b, int unordered, int goal) {
    if (Double.isNaN(a) || Double.isNaN(b)) {
      return unordered;
    }
    // `Double.compare` alone would tell 0.0 from -0.0.
    int sign = a == b ? 0 : Double.compare(a, b);
    return noteOrder(sign, a, b, 1e-9, goal);
  }

  public static int compare(float a, float b, int unordered, int goal) {
    return compare((double) a, (double) b, unordered, goal);
  }

  /** Notes all three goals. {@code least} is the smallest gap between two values that differ. */
  private static int noteOrder(int sign, double a, double b, double least, int goal) {
    double gap = sign == 0 ? 0 : Math.min(Math.max(Math.abs(a - b), least), Double.MAX_VALUE / 2);
    note(goal, sign < 0 ? 0 : gap + least, a, b);
    note(goal + 1, gap, a, b);
    note(goal + 2, sign > 0 ? 0 : gap + least, a, b);
    return sign;
  }

  /** One goal: that a switch sees this key. */
  public static void switchKey(int value, int key, int goal) {
    note(goal, Math.abs((double) value - key), value, key);
  }

  /** Two goals: the same object, and another. */
  public static void compareReferences(Object a, Object b, int goal) {
    note(goal, a == b ? 0 : 1, 0, 0);
    note(goal + 1, a == b ? 1 : 0, 0, 0);
  }

  /** One goal: that two texts are equal. The one that may have come from a test is not known. */
  public static void compareStrings(Object a, Object b, int goal) {
    if (a instanceof String && b instanceof String) {
      String left = (String) a;
      String right = (String) b;
      boolean isCloser = note(goal, distanceBetween(left, right), 0, 0);
      if (isCloser && left.length() + right.length() < 2 * MAX_TEXT) {
        TEXTS[goal] = left + '\0' + right;
      }
    }
  }

  /** A character that is missing weighs more than any that is wrong. */
  private static double distanceBetween(String left, String right) {
    double distance = 128.0 * Math.abs(left.length() - right.length());
    int compared = Math.min(Math.min(left.length(), right.length()), MAX_TEXT);
    for (int index = 0; index < compared; index++) {
      distance += Math.min(Math.abs(left.charAt(index) - right.charAt(index)), 127);
    }
    return distance;
  }

  /** Before an array is made. No test should need a large one. */
  public static void allocate(int length) {
    if (length > MAX_ARRAY_LENGTH && !Noticing.isInitialising()) {
      hasRefusedArray = true;
      throw new OutOfMemoryError();
    }
  }

  /** Says whether the distance is the least so far. */
  private static boolean note(int goal, double distance, double a, double b) {
    if (distance >= DISTANCES[goal] || Thread.currentThread() != thread) {
      return false;
    }
    if (DISTANCES[goal] == UNREACHED) {
      REACHED.add(goal);
    }
    DISTANCES[goal] = distance;
    POSITIONS[goal] = position;
    LEFT[goal] = a;
    RIGHT[goal] = b;
    return true;
  }
}
