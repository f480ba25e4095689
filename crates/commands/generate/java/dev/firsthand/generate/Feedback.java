package dev.firsthand.generate;

import dev.firsthand.guard.Noticing;
import dev.firsthand.sequences.Call;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the probes of {@code src/code} call: how near one sequence comes to each goal. */
public final class Feedback {
  static final int GOALS = Integer.getInteger("firsthand.goals");
  private static final double FAR = Double.POSITIVE_INFINITY;
  private static final int MAX_ELEMENTS = 100_000;
  private static final int MAX_TEXT = 64;

  // By goal: the least distance, the step that had it, and what was compared.
  static final double[] DISTANCES = new double[GOALS];
  static final int[] STEPS = new int[GOALS];
  static final double[] LEFT = new double[GOALS];
  static final double[] RIGHT = new double[GOALS];
  static final String[] TEXTS = new String[GOALS];

  /** The goals with a distance. */
  static final List<Integer> NEAR = new ArrayList<>();

  private static final Map<List<Object>, Boolean> RUNS = new HashMap<>();

  /** No other thread is heard. */
  private static Thread heard;

  private static int step;

  /** The step's call, until a method has been entered. */
  private static Call awaited;

  private static Object receiver;
  static boolean isGreedy;

  static {
    Arrays.fill(DISTANCES, FAR);
  }

  private Feedback() {}

  static void clear() {
    NEAR.forEach(goal -> DISTANCES[goal] = FAR);
    NEAR.clear();
    isGreedy = false;
  }

  static void listen(int number, Call call, Object on) {
    heard = Thread.currentThread();
    step = number;
    awaited = call;
    receiver = on;
  }

  static void stopListening() {
    heard = null;
    awaited = null;
  }

  public static void hit(int goal) {
    note(goal, 0, 0, 0);
  }

  /** The goal is that a step calls this very method. */
  public static void enter(int goal, String owner, String name, int arity) {
    Call call = awaited;
    awaited = null;
    if (call != null && call.name.equals(name) && call.arity() == arity) {
      if (receiver == null ? call.owner.equals(owner) : runs(receiver.getClass(), owner, call)) {
        hit(goal);
      }
    }
  }

  /** Whether no class below the owner overrides the method. */
  private static boolean runs(Class<?> type, String owner, Call call) {
    return type.getName().equals(owner)
        || RUNS.computeIfAbsent(
            Arrays.asList(type, owner, call.name, call.arity()),
            key -> {
              for (Class<?> below = type;
                  below != null && !below.getName().equals(owner);
                  below = below.getSuperclass()) {
                for (Method method : below.getDeclaredMethods()) {
                  if (!method.isBridge()
                      && method.getName().equals(call.name)
                      && method.getParameterCount() == call.arity()) {
                    return false;
                  }
                }
              }
              return true;
            });
  }

  /** Three goals: less, equal and greater. */
  public static void compare(int a, int b, int goal) {
    relate(Integer.compare(a, b), a, b, 1, goal);
  }

  public static int compare(long a, long b, int goal) {
    return relate(Long.compare(a, b), a, b, 1, goal);
  }

  /** Gives {@code unordered} if either is no number. */
  public static int compare(double a, double b, int unordered, int goal) {
    if (a != a || b != b) {
      return unordered;
    }
    return relate(a < b ? -1 : a > b ? 1 : 0, a, b, 1e-9, goal);
  }

  public static int compare(float a, float b, int unordered, int goal) {
    return compare((double) a, (double) b, unordered, goal);
  }

  private static int relate(int sign, double a, double b, double least, int goal) {
    double gap = sign == 0 ? 0 : Math.min(Math.max(Math.abs(a - b), least), Double.MAX_VALUE / 2);
    note(goal, sign < 0 ? 0 : gap + least, a, b);
    note(goal + 1, gap, a, b);
    note(goal + 2, sign > 0 ? 0 : gap + least, a, b);
    return sign;
  }

  /** One goal: that a switch sees this key. */
  public static void match(int value, int key, int goal) {
    note(goal, Math.abs((double) value - key), value, key);
  }

  /** Two goals: the same object, and another. */
  public static void same(Object a, Object b, int goal) {
    note(goal, a == b ? 0 : 1, 0, 0);
    note(goal + 1, a == b ? 1 : 0, 0, 0);
  }

  /** One goal: that two texts are equal. The one that may have come from a test is not known. */
  public static void alike(Object a, Object b, int goal) {
    if (a instanceof String && b instanceof String) {
      String one = (String) a;
      String other = (String) b;
      double distance = 128.0 * Math.abs(one.length() - other.length());
      for (int at = Math.min(Math.min(one.length(), other.length()), MAX_TEXT) - 1; at >= 0; at--) {
        distance += Math.min(Math.abs(one.charAt(at) - other.charAt(at)), 127);
      }
      if (note(goal, distance, 0, 0) && one.length() + other.length() < 2 * MAX_TEXT) {
        TEXTS[goal] = one + '\0' + other;
      }
    }
  }

  /** Before an array is made. No test should need a large one. */
  public static void allocate(int length) {
    if (length > MAX_ELEMENTS && !Noticing.isInitialising()) {
      isGreedy = true;
      throw new OutOfMemoryError();
    }
  }

  private static boolean note(int goal, double distance, double a, double b) {
    if (distance >= DISTANCES[goal] || Thread.currentThread() != heard) {
      return false;
    }
    if (DISTANCES[goal] == FAR) {
      NEAR.add(goal);
    }
    DISTANCES[goal] = distance;
    STEPS[goal] = step;
    LEFT[goal] = a;
    RIGHT[goal] = b;
    return true;
  }
}
