package dev.firsthand.generate;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.sequences.Members;
import dev.firsthand.worker.Json;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Describes a class with its generic types, as {@code src/cluster/class.rs} reads it. */
final class ClassDescriber {
  private ClassDescriber() {}

  static Object describe(Class<?> type) {
    List<Object> operations = methodsAndConstructors(type);
    operations.addAll(fields(type));
    Map<String, Object> description = Json.object("access", type.getModifiers());
    description.put("visibility", visibility(type));
    description.put("is_inner", type.isMemberClass() && !Modifier.isStatic(type.getModifiers()));
    description.put("is_deprecated", type.isAnnotationPresent(Deprecated.class));
    description.put("variables", variables(type.getTypeParameters()));
    description.put("supertypes", supertypes(type));
    description.put("operations", operations);
    return description;
  }

  /** An interface has {@code Object} among them too. */
  private static List<Object> supertypes(Class<?> type) {
    List<Object> supertypes = new ArrayList<>();
    if (type != Object.class) {
      supertypes.add(
          type(type.getSuperclass() == null ? Object.class : type.getGenericSuperclass()));
    }
    supertypes.addAll(types(type.getGenericInterfaces()));
    return supertypes;
  }

  private static List<Object> methodsAndConstructors(Class<?> type) {
    List<Object> operations = new ArrayList<>();
    for (Executable member : Members.offeredBy(type)) {
      Type[] parameters = member.getGenericParameterTypes();
      // Those of an inner class or an enum take more than they declare.
      boolean hasHiddenParameters = parameters.length != member.getParameterCount();
      if (hasHiddenParameters || Modifier.isPrivate(member.getModifiers())) {
        continue;
      }
      Type result = member instanceof Method ? ((Method) member).getGenericReturnType() : type;
      Map<String, Object> operation = operation(Members.describe(member), member, result);
      operation.put("variables", variables(member.getTypeParameters()));
      operation.put("parameters", types(parameters));
      operation.put("throws", types(member.getExceptionTypes()));
      operations.add(operation);
    }
    return operations;
  }

  private static List<Object> fields(Class<?> type) {
    List<Object> operations = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (!field.isSynthetic() && !Modifier.isPrivate(field.getModifiers())) {
        String getter = MethodType.methodType(field.getType()).toMethodDescriptorString();
        String descriptor = getter.substring("()".length());
        Object name = Members.describe(type.getName(), field.getName(), descriptor);
        operations.add(operation(name, field, field.getGenericType()));
      }
    }
    return operations;
  }

  /** One that takes nothing and throws nothing, as a field does. */
  private static <T extends AnnotatedElement & Member> Map<String, Object> operation(
      Object name, T member, Type result) {
    List<Object> none = Collections.emptyList();
    Map<String, Object> operation = Json.object("member", name, "result", type(result));
    operation.put("access", member.getModifiers());
    operation.put("is_deprecated", member.isAnnotationPresent(Deprecated.class));
    operation.putAll(Json.object("variables", none, "parameters", none, "throws", none));
    return operation;
  }

  private static String visibility(Class<?> type) {
    String visibility = "Public";
    for (Class<?> each = type; each != null; each = each.getEnclosingClass()) {
      if (Modifier.isPrivate(each.getModifiers())
          || each.getCanonicalName() == null
          || each.getName().matches("(sun|jdk\\.internal)\\..*")) {
        return "Hidden";
      }
      visibility = Modifier.isPublic(each.getModifiers()) ? visibility : "Package";
    }
    return visibility;
  }

  private static Object variables(TypeVariable<?>[] variables) {
    List<Object> all = new ArrayList<>();
    for (TypeVariable<?> variable : variables) {
      all.add(Json.object("name", nameOf(variable), "bounds", types(variable.getBounds())));
    }
    return all;
  }

  /** A method's may hide one of its class. */
  private static String nameOf(TypeVariable<?> variable) {
    return variable.getName() + (variable.getGenericDeclaration() instanceof Class ? "" : "()");
  }

  private static List<Object> types(Type[] types) {
    List<Object> all = new ArrayList<>();
    for (Type type : types) {
      all.add(type(type));
    }
    return all;
  }

  private static Object type(Type type) {
    if (type instanceof ParameterizedType) {
      String name = ((ParameterizedType) type).getRawType().getTypeName();
      return tagged(
          "Class", Arrays.asList(name, types(((ParameterizedType) type).getActualTypeArguments())));
    }
    if (type instanceof GenericArrayType) {
      return tagged("Array", type(((GenericArrayType) type).getGenericComponentType()));
    }
    if (type instanceof TypeVariable) {
      return tagged("Variable", nameOf((TypeVariable<?>) type));
    }
    if (type instanceof WildcardType) {
      Type[] lower = ((WildcardType) type).getLowerBounds();
      return lower.length > 0
          ? tagged("Super", type(lower[0]))
          : tagged("Extends", type(((WildcardType) type).getUpperBounds()[0]));
    }
    Class<?> plain = (Class<?>) type;
    return plain.isArray()
        ? tagged("Array", type(plain.getComponentType()))
        : tagged("Class", Arrays.asList(plain.getName(), Collections.emptyList()));
  }
}
