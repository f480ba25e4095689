package dev.firsthand.worker;

import dev.firsthand.guard.Guard;
import dev.firsthand.guard.Policy;
import dev.firsthand.guard.Refusal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * The main class of every JVM that Firsthand starts. It gives each job to one {@link Service}, and
 * sends exactly one reply for it. {@code src/protocol.rs} describes the messages.
 */
public final class Worker {
  static final String TIMED_OUT = "timed_out";
  static final String REFUSED = "refused";
  private static final String DONE = "done";
  private static final String EXITED = "exited";
  private static final String FAILED = "failed";

  private static Channel channel;
  private static Map<String, String> frameworkSettings = Collections.emptyMap();
  private static volatile Service service;

  /** Whether a job still awaits its reply. */
  private static volatile boolean isBusy;

  private static volatile boolean isSpent;

  private Worker() {}

  /** The one argument is the mark of our lines. */
  public static void main(String[] arguments) {
    channel = new Channel(arguments[0]);
    Watchdog.startThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> abandon(EXITED)));
    try {
      Message first = channel.next();
      run(first, () -> start(first.message("request")));
      for (Message job = channel.next(); !job.has("quit"); job = channel.next()) {
        Message request = job.message("request");
        run(job, () -> service.serve(request));
      }
      Guard.exempt();
      System.exit(0);
    } finally {
      halt();
    }
  }

  /** What the build tells the test framework. */
  public static Map<String, String> frameworkSettings() {
    return frameworkSettings;
  }

  /** Tells Firsthand of something before the job is over. */
  public static void event(Object event) {
    channel.send("event", event);
  }

  /** After this job's reply, the JVM is not used again. */
  public static void spend() {
    isSpent = true;
  }

  private static Object start(Message start) throws Exception {
    start.table("properties").forEach(System::setProperty);
    frameworkSettings = start.table("framework");
    if (start.has("places")) {
      Guard.turnOn(
          Footprints.places(start.message("places")), path -> channel.send("leftover", path));
    }
    Class<?> type = Class.forName(start.text("service"));
    service = (Service) type.getConstructor(Message.class).newInstance(start.message("setup"));
    return null;
  }

  private static void run(Message job, Callable<Object> work) {
    Policy.Mode mode = Policy.Mode.valueOf(job.text("mode").toUpperCase(Locale.ROOT));
    Policy.beginJob(mode, Footprints.read(job.messages("allowed")));
    Watchdog.beginJob(job.number("allowed_bytes"));
    isBusy = true;
    try {
      Object result = work.call();
      Watchdog.stop();
      reply(DONE, result, null);
    } catch (Throwable thrown) {
      Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      if (cause instanceof OutOfMemoryError) {
        // What the project's code has left in the heap leaves no room for us.
        abandon(EXITED);
      }
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      spend();
      reply(FAILED, null, trace.toString());
    }
  }

  static boolean isBusy() {
    return isBusy;
  }

  static void tellServiceItIsLate() {
    if (service != null) {
      service.late();
    }
  }

  /** Ends the JVM, if a job is under way. */
  static synchronized void abandon(String ending) {
    if (isBusy) {
      try {
        spend();
        reply(ending, service == null ? null : service.unfinished(), null);
      } finally {
        halt();
      }
    }
  }

  private static synchronized void reply(String ending, Object result, String failure) {
    long bytes = Watchdog.measureDisk();
    Refusal refusal = Policy.takeRefusal();
    if (refusal != null && Watchdog.hasInterruptedFirst()) {
      refusal = null;
      spend();
    }
    Map<String, Object> reply = Json.object("result", result, "failure", failure);
    reply.put("ending", refusal == null || failure != null ? ending : REFUSED);
    reply.put("refusal", Footprints.write(refusal));
    reply.put("footprint", Footprints.write(Policy.takeAccesses(), bytes));
    reply.put("held", Footprints.write(Guard.held(), 0));
    reply.put("is_spent", isSpent);
    channel.send("reply", reply);
    isBusy = false;
  }

  private static void halt() {
    Guard.exempt();
    Runtime.getRuntime().halt(1);
  }
}
