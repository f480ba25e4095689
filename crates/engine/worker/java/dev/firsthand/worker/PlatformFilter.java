package dev.firsthand.worker;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where a whole class is selected, drops the tests that were not chosen or not in the build. */
final class PlatformFilter {
  private static final String DESCRIPTOR = "org.junit.platform.engine.TestDescriptor";

  private final List<Selector> tests;
  private final Batch byName;

  /** The keys of the tests that are to run, or of containers that are to run whole. */
  private final Set<String> wanted = new HashSet<>();

  /** Those and their containers. An engine may find a container's tests only as it runs it. */
  private final Set<String> onTheWay = new HashSet<>();

  /** Null until the first test is seen. */
  private Boolean haveNamesChanged;

  private PlatformFilter(List<Selector> tests) {
    this.tests = tests;
    byName = new Batch(tests, null);
    for (Selector test : tests) {
      wanted.addAll(test.members.isEmpty() ? Collections.singleton(test.id) : test.members);
    }
    for (String key : wanted) {
      onTheWay.addAll(withContainers(key));
    }
  }

  /** An array of the Platform's filters, for tests that have one engine. */
  static Object filtersFor(List<Selector> tests) throws ReflectiveOperationException {
    List<Object> filters = new ArrayList<>();
    Selector first = tests.get(0);
    if (!first.id.isEmpty()) {
      String engine = first.engine().substring("[engine:".length(), first.engine().length() - 1);
      List<String> engines = Collections.singletonList(engine);
      filters.add(
          Reflect.call(
              "org.junit.platform.launcher.EngineFilter", null, "includeEngines", engines));
    }
    if (first.isVintage() || tests.stream().anyMatch(test -> !test.members.isEmpty())) {
      Class<?> type = Class.forName("org.junit.platform.launcher.PostDiscoveryFilter");
      PlatformFilter filter = new PlatformFilter(tests);
      filters.add(Reflect.implement(type, (method, arguments) -> filter.apply(arguments[0])));
    }
    Class<?> element = Class.forName("org.junit.platform.engine.Filter");
    return filters.toArray((Object[]) Array.newInstance(element, 0));
  }

  private Object apply(Object descriptor) throws ReflectiveOperationException {
    return Reflect.call(
        "org.junit.platform.engine.FilterResult", null, "includedIf", includes(descriptor));
  }

  private boolean includes(Object descriptor) throws ReflectiveOperationException {
    if (!isLeaf(descriptor)) {
      return true;
    }
    if (tests.get(0).isVintage()) {
      return byName.findShown(PlatformEvents.shownByVintage(idOf(descriptor))) != null;
    }
    if (haveNamesChanged == null) {
      haveNamesChanged = lacksWantedTest(rootOf(descriptor));
    }
    String key = Selector.keyOf(idOf(descriptor));
    if (onTheWay.contains(key) || !Collections.disjoint(wanted, withContainers(key))) {
      return true;
    }
    // It may be a recorded test under another name, unless a tag says why the build left it out.
    Collection<?> tags = (Collection<?>) Reflect.call(DESCRIPTOR, descriptor, "getTags");
    return haveNamesChanged && tags.isEmpty();
  }

  private boolean lacksWantedTest(Object root) throws ReflectiveOperationException {
    Set<String> all = new HashSet<>();
    Set<String> leaves = new HashSet<>();
    for (Object descriptor : (Collection<?>) Reflect.call(DESCRIPTOR, root, "getDescendants")) {
      String key = Selector.keyOf(idOf(descriptor));
      all.add(key);
      if (isLeaf(descriptor)) {
        leaves.add(key);
      }
    }
    return wanted.stream()
        .anyMatch(key -> !all.contains(key) && Collections.disjoint(leaves, withContainers(key)));
  }

  private static List<String> withContainers(String id) {
    List<String> ids = new ArrayList<>();
    for (int end = id.length(); end > 0; end = id.lastIndexOf('/', end - 1)) {
      ids.add(id.substring(0, end));
    }
    return ids;
  }

  private static Object rootOf(Object descriptor) throws ReflectiveOperationException {
    Optional<?> parent = (Optional<?>) Reflect.call(DESCRIPTOR, descriptor, "getParent");
    return parent.isPresent() ? rootOf(parent.get()) : descriptor;
  }

  private static boolean isLeaf(Object descriptor) throws ReflectiveOperationException {
    return ((Collection<?>) Reflect.call(DESCRIPTOR, descriptor, "getChildren")).isEmpty();
  }

  private static String idOf(Object descriptor) throws ReflectiveOperationException {
    return Reflect.call(DESCRIPTOR, descriptor, "getUniqueId").toString();
  }
}
