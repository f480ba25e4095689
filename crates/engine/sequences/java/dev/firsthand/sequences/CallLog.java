package dev.firsthand.sequences;

import static dev.firsthand.sequences.Digests.tagged;

import dev.firsthand.worker.Json;
import java.io.BufferedWriter;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes what {@link CallRecorder} sees to a file, as {@code src/record/call_log.rs} reads it. Each
 * state, call and step is written once, and each test says how often it took which step.
 */
final class CallLog {
  private static final int MAX_CALLS_OF_A_TEST = 20_000;
  private static final int MAX_STATES = 30_000;
  private static final int MAX_STEPS = 200_000;

  private static final Path FOLDER = Paths.get(System.getProperty("firsthand.callLogs"));
  private static final String PURE = System.getProperty("firsthand.pure", "");

  private static final Set<Long> STATES = ConcurrentHashMap.newKeySet();
  private static final Map<String, Integer> CALLS = new HashMap<>();
  private static final Map<String, Integer> STEPS = new HashMap<>();
  private static final Map<Integer, Integer> COUNTS = new TreeMap<>();
  private static final AtomicInteger ADMITTED = new AtomicInteger();
  private static final AtomicInteger LOST = new AtomicInteger();
  private static volatile boolean isFull;
  private static volatile List<Method> observers;
  private static Writer out;
  private static Integer test;

  private CallLog() {}

  /** Is given the number of the test that starts, or null when it has ended. */
  static synchronized void startTest(Integer next) {
    List<Object> counts = new ArrayList<>();
    COUNTS.forEach((step, count) -> counts.add(Json.object("step", step, "count", count)));
    write("Test", Json.object("test", test, "counts", counts, "lost", LOST.getAndSet(0)));
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    COUNTS.clear();
    ADMITTED.set(0);
    test = next;
  }

  static boolean admitsCall() {
    if (isFull || ADMITTED.get() >= MAX_CALLS_OF_A_TEST) {
      LOST.incrementAndGet();
      return false;
    }
    ADMITTED.incrementAndGet();
    return true;
  }

  /** Another thread has changed what was being read, or the test has used up stack or memory. */
  static Object countLost() {
    LOST.incrementAndGet();
    return null;
  }

  static long state(Object object) {
    Graph graph = Graph.of(object);
    if (!STATES.contains(graph.id)) {
      Object snapshot = Digests.snapshot(object, graph);
      Object state = Json.object("snapshot", snapshot, "observed", observe(object));
      if (STATES.add(graph.id)) {
        write("State", state);
        isFull |= STATES.size() >= MAX_STATES;
      }
    }
    return graph.id;
  }

  /** With only the methods that are proved to change nothing. */
  private static List<Object> observe(Object object) {
    List<Object> outcomes = new ArrayList<>();
    try {
      if (observers == null) {
        List<Method> found = new ArrayList<>();
        for (String name : PURE.isEmpty() ? new String[0] : PURE.split(",")) {
          found.add(Access.open(object.getClass().getMethod(name)));
        }
        observers = found;
      }
      for (Method observer : observers) {
        try {
          outcomes.add(Digests.returned(observer.invoke(object), object));
        } catch (InvocationTargetException e) {
          outcomes.add(Digests.threw(e.getCause()));
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return outcomes;
  }

  static void step(Long before, Object call, Object outcome, Long after) {
    String written = Json.of(call);
    synchronized (CallLog.class) {
      int number = number(CALLS, written, "Call", call);
      Object step =
          Json.object("before", before, "call", number, "outcome", outcome, "after", after);
      COUNTS.merge(number(STEPS, Json.of(step), "Step", step), 1, Integer::sum);
      isFull |= STEPS.size() >= MAX_STEPS;
    }
  }

  private static int number(Map<String, Integer> known, String key, String kind, Object content) {
    Integer number = known.get(key);
    if (number == null) {
      write(kind, content);
      number = known.size();
      known.put(key, number);
    }
    return number;
  }

  private static synchronized void write(String kind, Object content) {
    try {
      if (out == null) {
        // A stream, since an interrupt of the test's would close a channel.
        File file = Files.createTempFile(FOLDER, "calls", null).toFile();
        out =
            new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(file), StandardCharsets.US_ASCII));
      }
      out.write(Json.of(tagged(kind, content)) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
