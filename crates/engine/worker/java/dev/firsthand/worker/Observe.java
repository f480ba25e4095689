package dev.firsthand.worker;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What the trial form of a test calls to say what it saw. No test that is offered uses this. */
public final class Observe {
  private static final int MAX_TEXT = 1000;
  private static final Map<String, Object> LATEST = new HashMap<>();

  private Observe() {}

  public static <T> T value(int check, String part, T value) {
    LATEST.put(check + part, value);
    Worker.event(Json.object("check", check, "part", part, "value", describe(value)));
    return value;
  }

  public static boolean value(int check, String part, boolean value) {
    value(check, part, (Object) value);
    return value;
  }

  public static byte value(int check, String part, byte value) {
    value(check, part, (Object) value);
    return value;
  }

  public static char value(int check, String part, char value) {
    value(check, part, (Object) value);
    return value;
  }

  public static short value(int check, String part, short value) {
    value(check, part, (Object) value);
    return value;
  }

  public static int value(int check, String part, int value) {
    value(check, part, (Object) value);
    return value;
  }

  public static long value(int check, String part, long value) {
    value(check, part, (Object) value);
    return value;
  }

  public static float value(int check, String part, float value) {
    value(check, part, (Object) value);
    return value;
  }

  public static double value(int check, String part, double value) {
    value(check, part, (Object) value);
    return value;
  }

  public static void failed(int check, Throwable failure) {
    value(check, failure instanceof AssertionError ? "Failure" : "Exception", failure);
    if (LATEST.get(check + "Actual") != null
        && Objects.equals(LATEST.get(check + "Expected"), LATEST.get(check + "Actual"))) {
      value(check, "Equal", true);
    }
    LATEST.clear();
  }

  /** The name of its class, and its text unless that is too long or only an address. */
  static Object describe(Object value) {
    if (value == null) {
      return Json.object("class", null, "text", "null");
    }
    String text;
    try {
      if (value instanceof Throwable) {
        text = ((Throwable) value).getMessage();
      } else if (value.getClass().isArray()) {
        text = Arrays.deepToString(new Object[] {value});
        text = text.substring(1, text.length() - 1);
      } else {
        boolean plain = value.getClass().getMethod("toString").getDeclaringClass() == Object.class;
        text = plain ? null : value.toString();
      }
    } catch (RuntimeException | ReflectiveOperationException | LinkageError e) {
      text = null;
    }
    boolean fits = text != null && text.length() <= MAX_TEXT;
    return Json.object("class", value.getClass().getName(), "text", fits ? text : null);
  }
}
