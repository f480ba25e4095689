package dev.firsthand.generate;

import dev.firsthand.guard.Noticing;
import dev.firsthand.mutate.StepBudget;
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
  private final List<Object> violations = new ArrayList<>();

  private interface Check {
    boolean holds() throws ReflectiveOperationException;
  }

  private Contracts(List<Object> results) {
    this.results = results;
  }

  /** Each as {@code Violation} in {@code src/execution/results.rs}. */
  static List<Object> violations(List<Object> results, List<Invariant> invariants) {
    Contracts contracts = new Contracts(results);
    List<Integer> positions = contracts.lastObjectsUnderTest();
    for (int first : positions) {
      contracts.checkInvariants(first, invariants);
      contracts.checkOne(first);
      for (int second : positions) {
        if (second != first) {
          contracts.checkPair(first, second);
          contracts.checkTriples(first, second, positions);
        }
      }
    }
    return contracts.violations;
  }

  /** Their positions, ascending, and each object once. */
  private List<Integer> lastObjectsUnderTest() {
    List<Integer> positions = new ArrayList<>();
    int position = results.size();
    while (--position >= 0 && positions.size() < MAX_OBJECTS) {
      Object object = results.get(position);
      if (ClassUnderTest.isInstance(object)
          && positions.stream().noneMatch(later -> results.get(later) == object)) {
        positions.add(0, position);
      }
    }
    return positions;
  }

  private void checkInvariants(int position, List<Invariant> invariants) {
    Object object = results.get(position);
    for (int number = 0; number < invariants.size(); number++) {
      Invariant invariant = invariants.get(number);
      Object contract = Collections.singletonMap("Invariant", number);
      check(contract, () -> invariant.holdsFor(object), position);
    }
  }

  private void checkOne(int position) {
    Object a = results.get(position);
    check("EqualsReflexive", () -> a.equals(a), position);
    check("EqualsNull", () -> !a.equals(null), position);
    check("EqualsPlainObject", () -> !a.equals(new Object()), position);
    check("HashCodeConsistent", () -> a.hashCode() == a.hashCode(), position);
    check("ToStringNotNull", () -> a.toString() != null, position);
    if (a instanceof Comparable) {
      check("CompareToReflexive", () -> compare(a, a) == 0, position);
    }
    Method clone = a instanceof Cloneable ? publicMethod(a, "clone") : null;
    if (clone != null) {
      check("CloneIsNew", () -> clone.invoke(a) != a, position);
      check("CloneHasSameClass", () -> clone.invoke(a).getClass() == a.getClass(), position);
      if (publicMethod(a, "equals", Object.class) != null) {
        check("CloneEquals", () -> a.equals(clone.invoke(a)), position);
      }
    }
  }

  private void checkPair(int first, int second) {
    Object a = results.get(first);
    Object b = results.get(second);
    check("EqualsSymmetric", () -> !a.equals(b) || b.equals(a), first, second);
    check("EqualsHashCode", () -> !a.equals(b) || a.hashCode() == b.hashCode(), first, second);
    if (areComparable(a, b)) {
      check("CompareToAntisymmetric", () -> compare(a, b) == -compare(b, a), first, second);
    }
  }

  private void checkTriples(int first, int second, List<Integer> positions) {
    Object a = results.get(first);
    Object b = results.get(second);
    for (int third : positions) {
      if (third == first || third == second) {
        continue;
      }
      Object c = results.get(third);
      Check equality = () -> !a.equals(b) || !b.equals(c) || a.equals(c);
      check("EqualsTransitive", equality, first, second, third);
      if (areComparable(a, b) && areComparable(a, c)) {
        Check order = () -> compare(a, b) <= 0 || compare(b, c) <= 0 || compare(a, c) > 0;
        check("CompareToTransitive", order, first, second, third);
      }
    }
  }

  private static boolean areComparable(Object a, Object b) {
    return a instanceof Comparable && a.getClass() == b.getClass();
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

  private void check(Object contract, Check check, Integer... objects) {
    Throwable thrown = null;
    boolean holds = false;
    StepBudget.setExactly(Execution.MAX_STEPS);
    try {
      holds = check.holds();
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (ReflectiveOperationException e) {
      holds = true;
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    boolean isInconclusive =
        Noticing.take() != null || StepBudget.isExhausted() || Execution.isJvmError(thrown);
    if (!holds && !isInconclusive) {
      String type = results.get(objects[0]).getClass().getName();
      Map<String, Object> violation = Json.object("contract", contract, "class", type);
      violation.put("objects", Arrays.asList(objects));
      violation.put("crash", thrown == null ? null : ClassUnderTest.crash(thrown));
      violations.add(violation);
    }
  }
}
