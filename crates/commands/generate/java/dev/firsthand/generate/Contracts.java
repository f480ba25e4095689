package dev.firsthand.generate;

import dev.firsthand.guard.Noticing;
import dev.firsthand.mutate.StepBudget;
import dev.firsthand.sequences.Call;
import dev.firsthand.sequences.Members;
import dev.firsthand.worker.Json;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Holds the objects that a sequence has made against the contracts of {@code Object}, and the
 * user's invariants.
 */
final class Contracts {
  private static final int MAX_OBJECTS = 4;

  private final List<Object> results;
  private final List<Object> breaches = new ArrayList<>();

  private interface Check {
    boolean holds() throws ReflectiveOperationException;
  }

  private Contracts(List<Object> results) {
    this.results = results;
  }

  /**
   * Each invariant is a call with the first result as its one operand; {@code takes} has its type.
   */
  static List<Object> breaches(List<Object> results, List<Call> invariants, List<String> takes) {
    Contracts contracts = new Contracts(results);
    List<Integer> steps = new ArrayList<>();
    for (int at = results.size() - 1; at >= 0 && steps.size() < MAX_OBJECTS; at--) {
      Object object = results.get(at);
      if (Run.isSubject(object) && steps.stream().noneMatch(step -> results.get(step) == object)) {
        steps.add(0, at);
      }
    }
    for (int a : steps) {
      for (int at = 0; at < invariants.size(); at++) {
        contracts.invariant(at, invariants.get(at), takes.get(at), a);
      }
      contracts.alone(a);
      for (int b : steps) {
        if (a != b) {
          contracts.pair(a, b, steps);
        }
      }
    }
    return contracts.breaches;
  }

  private void invariant(int number, Call call, String type, int step) {
    List<Object> object = Collections.singletonList(results.get(step));
    check(
        Collections.singletonMap("Invariant", number),
        () ->
            !Members.type(type).isInstance(object.get(0))
                || !Boolean.FALSE.equals(call.invoke(call.operands(object))),
        step);
  }

  private void alone(int step) {
    Object a = results.get(step);
    check("EqualsItself", () -> a.equals(a), step);
    check("EqualsNull", () -> !a.equals(null), step);
    check("EqualsStranger", () -> !a.equals(new Object()), step);
    check("HashSteady", () -> a.hashCode() == a.hashCode(), step);
    check("HasText", () -> a.toString() != null, step);
    if (a instanceof Comparable) {
      check("ComparesToItself", () -> compare(a, a) == 0, step);
    }
    Method copying = a instanceof Cloneable ? publicMethod(a, "clone") : null;
    if (copying != null) {
      check("CloneIsNew", () -> copying.invoke(a) != a, step);
      check("CloneHasClass", () -> copying.invoke(a).getClass() == a.getClass(), step);
      if (publicMethod(a, "equals", Object.class) != null) {
        check("CloneEquals", () -> a.equals(copying.invoke(a)), step);
      }
    }
  }

  private void pair(int one, int other, List<Integer> all) {
    Object a = results.get(one);
    Object b = results.get(other);
    check("Symmetric", () -> !a.equals(b) || b.equals(a), one, other);
    check("HashAgrees", () -> !a.equals(b) || a.hashCode() == b.hashCode(), one, other);
    boolean isOrdered = a instanceof Comparable && a.getClass() == b.getClass();
    if (isOrdered) {
      check("Antisymmetric", () -> compare(a, b) == -compare(b, a), one, other);
    }
    for (int third : all) {
      Object c = results.get(third);
      if (third != one && third != other) {
        check("Transitive", () -> !a.equals(b) || !b.equals(c) || a.equals(c), one, other, third);
        if (isOrdered && c.getClass() == a.getClass()) {
          check(
              "OrderTransitive",
              () -> compare(a, b) <= 0 || compare(b, c) <= 0 || compare(a, c) > 0,
              one,
              other,
              third);
        }
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object a, Object b) {
    return Integer.signum(((Comparable<Object>) a).compareTo(b));
  }

  /** Null unless a class below {@code Object} declares it. */
  private static Method publicMethod(Object object, String name, Class<?>... parameters) {
    try {
      Method method = object.getClass().getMethod(name, parameters);
      return method.getDeclaringClass() == Object.class ? null : method;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  private void check(Object contract, Check check, Integer... steps) {
    Throwable thrown = null;
    boolean holds = false;
    StepBudget.setExactly(Run.FUEL);
    try {
      holds = check.holds();
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (ReflectiveOperationException e) {
      holds = true;
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    boolean isAccident =
        Noticing.take() != null
            || StepBudget.isExhausted()
            || (thrown instanceof Error && !(thrown instanceof AssertionError));
    if (!holds && !isAccident) {
      String type = results.get(steps[0]).getClass().getName();
      Map<String, Object> breach = Json.object("contract", contract, "class", type);
      breach.put("steps", Arrays.asList(steps));
      breach.put("crash", thrown == null ? null : Run.crash(thrown));
      breaches.add(breach);
    }
  }
}
