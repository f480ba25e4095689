package dev.firsthand.sequences;

import dev.firsthand.worker.Message;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One step of a sequence, as {@code src/model.rs} has it. */
public final class Call {
  /** Makes its value anew each time, from the results of the steps so far. */
  private interface Value {
    Object make(List<Object> results) throws ReflectiveOperationException;
  }

  /** Does what a member does, with the receiver and then the arguments. */
  private interface Action {
    Object apply(Object[] operands) throws ReflectiveOperationException;
  }

  private static final Map<String, Action> ACTIONS = new HashMap<>();

  public final String owner;
  public final String name;
  public final String descriptor;

  /** The receiver, and then the arguments. */
  private final List<Value> operands;

  private Action action;

  public static List<Call> readAll(List<Message> messages) {
    List<Call> calls = new ArrayList<>(messages.size());
    for (Message call : messages) {
      calls.add(new Call(call));
    }
    return calls;
  }

  public Call(Message call) {
    Message member = call.message("member");
    owner = member.text("owner");
    name = member.text("name");
    descriptor = member.text("descriptor");
    operands = values((List<?>) call.get("arguments"));
    operands.add(0, value(call.get("receiver")));
  }

  public int arity() {
    return operands.size() - 1;
  }

  public boolean isField() {
    return !descriptor.startsWith("(");
  }

  public boolean isVoid() {
    return isField() ? operands.size() > 1 : descriptor.endsWith("V") && !name.startsWith("<");
  }

  /** The receiver, and then the arguments. */
  public Object[] operands(List<Object> results) throws ReflectiveOperationException {
    if (action == null) {
      String key = owner + '.' + name + descriptor;
      action = ACTIONS.get(key);
      if (action == null) {
        action = action();
        ACTIONS.put(key, action);
      }
    }
    Object[] made = new Object[operands.size()];
    for (int at = 0; at < made.length; at++) {
      made[at] = operands.get(at).make(results);
    }
    return made;
  }

  public Object invoke(Object[] made) throws ReflectiveOperationException {
    return action.apply(made);
  }

  private Action action() throws ReflectiveOperationException {
    if (name.equals("<value>")) {
      return made -> made[1];
    }
    if (name.equals("<stub>")) {
      Constructor<?> stub = Stubs.constructor(owner, descriptor);
      return made -> Stubs.make(stub, arguments(made));
    }
    if (isField()) {
      Field field = Members.field(owner, name);
      return made -> {
        if (made.length > 1) {
          field.set(made[0], made[1]);
        }
        return field.get(made[0]);
      };
    }
    Executable member = Members.find(owner, name, descriptor);
    return member instanceof Method
        ? made -> ((Method) member).invoke(made[0], arguments(made))
        : made -> ((Constructor<?>) member).newInstance(arguments(made));
  }

  private static Object[] arguments(Object[] operands) {
    return Arrays.copyOfRange(operands, 1, operands.length);
  }

  private static List<Value> values(List<?> written) {
    List<Value> values = new ArrayList<>(written.size() + 1);
    for (Object value : written) {
      values.add(value(value));
    }
    return values;
  }

  /** Any value but null is an object with one field, which is named for its kind. */
  private static Value value(Object written) {
    if (!(written instanceof Message)) {
      return results -> null;
    }
    Message value = (Message) written;
    String kind = value.names().iterator().next();
    switch (kind) {
      case "Literal":
        Object literal = literal(value.texts(kind).get(0), value.texts(kind).get(1));
        return results -> literal;
      case "Constant":
        String owner = value.texts(kind).get(0);
        String field = value.texts(kind).get(1);
        return results -> Access.open(Members.type(owner).getDeclaredField(field)).get(null);
      case "Class":
        String type = value.text(kind);
        return results -> Members.type(type);
      case "Array":
        List<?> typeAndElements = (List<?>) value.get(kind);
        return array((String) typeAndElements.get(0), values((List<?>) typeAndElements.get(1)));
      case "Result":
        int step = value.integer(kind);
        return results -> results.get(step);
      case "Argument":
        Object answer = new Stubs.ArgumentAnswer(value.integer(kind));
        return results -> answer;
      case "Built":
        return built(readAll(value.messages(kind)));
      default:
        return results -> {
          throw new InstantiationException(kind);
        };
    }
  }

  private static Value array(String elementType, List<Value> elements) {
    return results -> {
      Object array = Array.newInstance(Members.type(elementType), elements.size());
      for (int at = 0; at < elements.size(); at++) {
        Array.set(array, at, elements.get(at).make(results));
      }
      return array;
    };
  }

  private static Value built(List<Call> calls) {
    return outer -> {
      List<Object> results = new ArrayList<>();
      for (Call call : calls) {
        results.add(call.invoke(call.operands(results)));
      }
      return results.get(0);
    };
  }

  private static Object literal(String type, String text) {
    switch (type) {
      case "java.lang.Boolean":
        return Boolean.valueOf(text);
      case "java.lang.Character":
        return text.charAt(0);
      case "java.lang.Byte":
        return Byte.valueOf(text);
      case "java.lang.Short":
        return Short.valueOf(text);
      case "java.lang.Integer":
        return Integer.valueOf(text);
      case "java.lang.Long":
        return Long.valueOf(text);
      case "java.lang.Float":
        return Float.valueOf(text);
      case "java.lang.Double":
        return Double.valueOf(text);
      default:
        // As a literal in source is.
        return text.intern();
    }
  }
}
