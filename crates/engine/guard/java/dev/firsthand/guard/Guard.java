package dev.firsthand.guard;

import dev.firsthand.guard.Access.Kind;
import java.io.File;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.ZipFile;

/**
 * What the rewritten classes of the JDK call; {@code src/hooks.rs} says where. A path is a {@code
 * File} or a {@code Path}. Each method turns its operands into a question for the rules.
 */
public final class Guard {
  private static final ThreadLocal<Caller> CALLER = new ThreadLocal<>();

  private static Places places;
  private static FileRules files;
  private static NetworkRules network;

  /** Not until the worker has been told its places. No code of the project runs before that. */
  private static volatile boolean isOn;

  private Guard() {}

  private static final class Caller {
    /** While the guard itself, or the worker, uses the JDK. */
    boolean isExempt;

    /** What was allowed last, and is about to be opened. */
    FileRules.Change change;

    Access start;
  }

  static void load() throws ClassNotFoundException {
    for (String name : new String[] {"Noticing", "Policy", "Guard$Caller", "Access$Kind"}) {
      Class.forName("dev.firsthand.guard.".concat(name), true, null);
    }
  }

  /**
   * {@code onLeftover} is told each file that changed code is about to create outside, and null if
   * none of those may be removed after all.
   */
  public static void turnOn(Places given, Consumer<String> onLeftover) {
    places = given;
    files = new FileRules(given, onLeftover);
    network = new NetworkRules(given, files);
    isOn = true;
  }

  /** What this JVM keeps from others for as long as it lives. */
  public static List<Access> held() {
    List<Access> held = Handles.open();
    boolean wasExempt = exempt();
    try {
      held.addAll(isOn ? files.existingLeftovers() : Collections.<Access>emptyList());
    } finally {
      endExemption(wasExempt);
    }
    return held;
  }

  /** Lets this thread do anything. Says whether it could before. */
  public static boolean exempt() {
    Caller caller = caller();
    boolean wasExempt = caller.isExempt;
    caller.isExempt = true;
    return wasExempt;
  }

  public static void endExemption(boolean wasExempt) {
    caller().isExempt = wasExempt;
  }

  static boolean isExempt() {
    return caller().isExempt;
  }

  private static Caller caller() {
    Caller caller = CALLER.get();
    if (caller == null) {
      caller = new Caller();
      CALLER.set(caller);
    }
    return caller;
  }

  /**
   * The check's own calls of the JDK are exempt. Ending that takes no call, as the stack may have
   * overflowed.
   */
  private static void check(Runnable rule) {
    Caller caller = isOn ? caller() : null;
    if (caller != null && !caller.isExempt) {
      caller.isExempt = true;
      try {
        rule.run();
      } finally {
        caller.isExempt = false;
      }
    }
  }

  public static Object redirect(Object path) {
    if (!isOn || path == null || isExempt()) {
      return path;
    }
    if (path instanceof String) {
      return places.redirect((String) path);
    }
    URI uri = (URI) path;
    if (!"file".equalsIgnoreCase(uri.getScheme()) || uri.getPath() == null) {
      return uri;
    }
    // On Windows the path of a URI has a slash before its drive.
    String original = File.separatorChar == '/' ? uri.getPath() : uri.getPath().substring(1);
    original = original.replace('/', File.separatorChar);
    String copy = places.redirect(original);
    return copy.equals(original) ? uri : new File(copy).toURI();
  }

  public static void probe(Object path) {
    look(Kind.PROBE, path);
  }

  public static void variable(Object name) {
    if (isOn && name instanceof String && !isExempt()) {
      Policy.note(new Access(Kind.VARIABLE, (String) name));
    }
  }

  public static void list(Object path) {
    look(Kind.LIST, path);
  }

  public static void read(Object path) {
    look(Kind.READ, path);
  }

  /** Class loading comes here, so there is no lambda: linking one would load classes. */
  private static void look(Kind kind, Object path) {
    if (!isOn || path == null || Policy.mode() == Policy.Mode.MADE_UP || isExempt()) {
      return;
    }
    Caller caller = caller();
    caller.isExempt = true;
    try {
      if (!(path instanceof Path) || ((Path) path).getFileSystem() == FileSystems.getDefault()) {
        files.read(kind, path.toString());
      }
    } finally {
      caller.isExempt = false;
    }
  }

  public static void delete(Object path) {
    change(Kind.DELETE, path, false);
  }

  public static void create(Object path) {
    change(Kind.CREATE, path, false);
  }

  /** Puts another file in its place. */
  public static void replace(Object path) {
    change(Kind.WRITE, path, false);
  }

  public static void write(Object path) {
    change(Kind.WRITE, path, true);
  }

  public static void setAttributes(Object path) {
    change(Kind.ATTRIBUTES, path, true);
  }

  public static void openStream(Object path, int appends) {
    change(appends != 0 ? Kind.APPEND : Kind.WRITE, path, true);
  }

  public static void openRandomly(Object path, Object mode) {
    read(path);
    change(Kind.WRITE, "r".equals(mode) ? null : path, true);
  }

  public static void openZip(Object path, int mode) {
    read(path);
    if ((mode & ZipFile.OPEN_DELETE) != 0) {
      delete(path);
    }
  }

  public static void openChannel(Object path, Object given) {
    Set<?> options = given == null ? Collections.emptySet() : (Set<?>) given;
    boolean appends = options.contains(StandardOpenOption.APPEND);
    boolean writes = appends || options.contains(StandardOpenOption.WRITE);
    if (!writes || options.contains(StandardOpenOption.READ)) {
      read(path);
    }
    if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      delete(path);
    }
    if (writes && options.contains(StandardOpenOption.CREATE_NEW)) {
      create(path);
    } else {
      change(appends ? Kind.APPEND : Kind.WRITE, writes ? path : null, true);
    }
  }

  /** Of a secure directory stream, which takes names within its folder. */
  public static Object within(Object folder, Object name) {
    return name instanceof Path ? ((Path) folder).resolve((Path) name) : folder;
  }

  private static void change(Kind kind, Object path, boolean followsLink) {
    if (isOn && !isExempt()) {
      caller().change = null;
      if (path != null) {
        check(() -> caller().change = files.change(kind, path.toString(), followsLink));
      }
    }
  }

  /** The stream or channel of the latest change. */
  public static void opened(Object resource) {
    if (isOn && !isExempt() && caller().change != null) {
      Handles.add(resource, caller().change.path, caller().change.access);
      caller().change = null;
    }
  }

  public static void start(Object words, Object folder) {
    check(() -> start((String[]) words, folder == null ? "" : " (in " + folder + ")"));
  }

  private static void start(String[] command, String place) {
    for (int at = 0; at < command.length; at++) {
      command[at] = places.redirectWithin(command[at]);
    }
    String shown = places.withoutScratch(String.join(" ", command) + place);
    caller().start = new Access(Kind.START, shown);
    Policy.require(caller().start);
  }

  public static void started(Object process) {
    check(() -> Handles.add(process, null, caller().start));
  }

  public static void signal(Object handle) {
    check(() -> Processes.requireSignal(handle));
  }

  public static void bind(Object socket, Object address) {
    check(() -> network.bind(socket, (SocketAddress) address));
  }

  /** The address may also be a packet that has one. */
  public static void connect(Object socket, Object address) {
    if (!(address instanceof DatagramPacket)) {
      check(() -> network.connect(socket, (SocketAddress) address));
    } else if (((DatagramPacket) address).getAddress() != null) {
      connect(socket, ((DatagramPacket) address).getSocketAddress());
    }
  }

  public static void connectTo(Object socket, Object host, int port) {
    if (host != null && port >= 0 && port <= 0xffff) {
      connect(socket, new InetSocketAddress((InetAddress) host, port));
    }
  }

  public static void lookUp(Object host) {
    check(() -> network.lookUp(host));
  }

  /** Is loaded only on a JVM that has process handles. */
  private static final class Processes {
    static void requireSignal(Object handle) {
      ProcessHandle process = (ProcessHandle) handle;
      if (process.isAlive() && ProcessHandle.current().descendants().noneMatch(process::equals)) {
        Policy.require(new Access(Kind.SIGNAL, process.info().command().orElse("")));
      }
    }
  }
}
