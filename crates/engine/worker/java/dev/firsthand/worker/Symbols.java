package dev.firsthand.worker;

import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Describes what javac has resolved. Types are erased, and go by their binary names. */
final class Symbols {
  private final Elements elements;
  private final Types types;
  private final Map<Element, Integer> numbers = new IdentityHashMap<>();
  private final List<Object> symbols = new ArrayList<>();
  private final Map<String, Integer> typeNumbers = new LinkedHashMap<>();

  Symbols(JavacTask task) {
    elements = task.getElements();
    types = task.getTypes();
  }

  List<Object> symbols() {
    return symbols;
  }

  Set<String> typeNames() {
    return typeNumbers.keySet();
  }

  /** The position of an element in {@link #symbols}. */
  Integer number(Element element) {
    if (element != null && !numbers.containsKey(element)) {
      numbers.put(element, symbols.size());
      symbols.add(symbol(element));
    }
    return numbers.get(element);
  }

  /** The position of a type in {@link #typeNames}. */
  Integer number(TypeMirror type) {
    String name = name(type);
    return name.isEmpty() ? null : typeNumbers.computeIfAbsent(name, key -> typeNumbers.size());
  }

  /** A class with its supertypes, nearest first, and its own members; null if it has no name. */
  Object describe(String binaryName) {
    try {
      TypeElement type = elements.getTypeElement(binaryName.replace('$', '.'));
      if (type == null) {
        return null;
      }
      List<Object> members = new ArrayList<>();
      type.getEnclosedElements().forEach(member -> members.add(symbol(member)));
      List<String> bounds = new ArrayList<>();
      type.getTypeParameters().forEach(parameter -> bounds.add(name(parameter.asType())));
      Map<String, Object> info = Json.object("symbol", symbol(type), "bounds", bounds);
      info.put("supertypes", supertypes(type.asType()));
      info.put("members", members);
      return info;
    } catch (RuntimeException e) {
      // It refers to a class that is not on the class path.
      return null;
    }
  }

  private Set<String> supertypes(TypeMirror type) {
    Set<String> names = new LinkedHashSet<>();
    List<TypeMirror> waiting = new ArrayList<>(types.directSupertypes(type));
    for (int at = 0; at < waiting.size(); at++) {
      if (names.add(name(waiting.get(at)))) {
        waiting.addAll(types.directSupertypes(waiting.get(at)));
      }
    }
    return names;
  }

  private Object symbol(Element element) {
    TypeMirror type = element.asType();
    List<String> parameters = new ArrayList<>();
    List<String> modifiers = new ArrayList<>();
    for (Modifier modifier : element.getModifiers()) {
      modifiers.add(modifier.toString());
    }
    if (element instanceof ExecutableElement) {
      ExecutableElement method = (ExecutableElement) element;
      type = method.getReturnType();
      for (VariableElement parameter : method.getParameters()) {
        parameters.add(name(parameter.asType()));
      }
      for (TypeMirror exception : method.getThrownTypes()) {
        Set<String> lineage = supertypes(types.erasure(exception));
        lineage.add(name(exception));
        if (!lineage.contains("java.lang.RuntimeException")
            && !lineage.contains("java.lang.Error")) {
          modifiers.add("throws");
          if (!lineage.contains("java.lang.Exception")) {
            modifiers.add("throwsAny");
          }
        }
      }
    }
    Element owner = element.getEnclosingElement();
    String ownerName = owner instanceof TypeElement ? name(owner.asType()) : "";
    Map<String, Object> symbol = Json.object("owner", ownerName, "ty", name(type));
    symbol.put("kind", element.getKind().name());
    symbol.put("name", element.getSimpleName());
    symbol.put("parameters", parameters);
    symbol.put("modifiers", modifiers);
    return symbol;
  }

  /** Empty for what is no type of a value. */
  private String name(TypeMirror type) {
    if (type == null) {
      return "";
    }
    switch (type.getKind()) {
      case DECLARED:
        return elements.getBinaryName((TypeElement) ((DeclaredType) type).asElement()).toString();
      case ARRAY:
        return name(((ArrayType) type).getComponentType()) + "[]";
      case TYPEVAR:
      case INTERSECTION:
        return name(types.erasure(type));
      case VOID:
        return "void";
      default:
        return type.getKind().isPrimitive()
            ? type.getKind().name().toLowerCase(java.util.Locale.ROOT)
            : "";
    }
  }
}
