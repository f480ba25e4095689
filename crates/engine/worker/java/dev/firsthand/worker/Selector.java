package dev.firsthand.worker;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tests that are run together and count as one. {@code selector/model.rs} describes the fields. */
public final class Selector {
  private static final Pattern IDENTITY_HASH = Pattern.compile("(@|0x)[0-9a-f]+");

  /** Its position in the list that it was read from. */
  public final int number;

  final String framework;
  final String entry;
  final String className;
  final String method;
  final String id;
  final Set<String> members;
  final Set<String> ignored;
  final List<String> companions;
  final boolean hasPlainSuite;

  private final List<String> membersInOrder;
  private volatile Integer latestMember;

  private Selector(int number, Message selector) {
    this.number = number;
    framework = selector.text("starter");
    entry = selector.text("entry");
    className = selector.text("class");
    method = selector.text("method");
    id = selector.text("id");
    membersInOrder = selector.texts("members");
    members = new HashSet<>(membersInOrder);
    ignored = new HashSet<>(selector.texts("ignored"));
    companions = selector.texts("companions");
    hasPlainSuite = selector.flag("has_plain_suite");
  }

  /** Reads the Rust side's {@code Selector}s. */
  public static List<Selector> read(List<Message> selectors) {
    List<Selector> all = new ArrayList<>();
    for (Message selector : selectors) {
      all.add(new Selector(all.size(), selector));
    }
    return all;
  }

  /**
   * The position among its members of the one that started last, or 0 before any has. Null if that
   * test is none of them, as when its name has changed.
   */
  public Integer latestMember() {
    return latestMember;
  }

  void noteNewRun() {
    latestMember = 0;
  }

  /** The key is that of a member, or on the JUnit Platform of a test inside one. */
  void noteStartOf(String key) {
    String member = key;
    while (!members.contains(member) && member.contains("/")) {
      member = member.substring(0, member.lastIndexOf('/'));
    }
    latestMember = members.contains(member) ? membersInOrder.indexOf(member) : null;
  }

  /** What {@link #members} and {@link #ignored} hold for a test of the JUnit Platform. */
  static String keyOf(String uniqueId) {
    return IDENTITY_HASH.matcher(uniqueId).replaceAll("$1");
  }

  /** The same for any other test. */
  static String keyOf(String className, String name) {
    return keyOf(className + '#' + name);
  }

  /** The first segment of the id, such as {@code [engine:junit-jupiter]}; empty without one. */
  String engine() {
    return id.substring(0, id.indexOf(']') + 1);
  }

  /** Whether it is a JUnit 3 or 4 test that the build runs on the JUnit Platform. */
  boolean isVintage() {
    return id.equals("[engine:junit-vintage]");
  }
}
