package dev.firsthand.sequences;

import dev.firsthand.guard.Policy;
import dev.firsthand.worker.Json;
import dev.firsthand.worker.Message;
import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Service;
import dev.firsthand.worker.Watchdog;
import dev.firsthand.worker.Worker;
import java.util.List;

/** Runs recorded tests again, and tells the {@link CallLog} where each starts and ends. */
public final class RecordingService implements Service, Rerun.Listener {
  private List<Long> numbers;
  private long millis;

  public RecordingService(Message setup) throws ClassNotFoundException {
    // These read system properties, which a test may replace.
    for (Class<?> type : new Class<?>[] {CallRecorder.class, CallLog.class, Layout.class}) {
      Class.forName(type.getName());
    }
  }

  @Override
  public Object serve(Message request) {
    numbers = request.numbers("numbers");
    millis = request.number("millis");
    Watchdog.start(Thread.currentThread(), millis, 0);
    Rerun rerun = new Rerun(RecordingService.class.getClassLoader(), false);
    rerun.run(Selector.read(request.messages("tests")), this);
    CallLog.startTest(null);
    return null;
  }

  @Override
  public void started(Selector test) {
    if (!shouldStop()) {
      CallLog.startTest(tell("started", test));
    }
  }

  @Override
  public void failed(Selector test, Throwable failure) {
    if (!shouldStop()) {
      tell("failed", test);
    }
  }

  @Override
  public void finished(Selector test, boolean complete) {
    CallLog.startTest(null);
    if (!shouldStop()) {
      tell(complete ? "finished" : "gave_up", test);
    }
  }

  @Override
  public boolean shouldStop() {
    return Policy.hasRefused();
  }

  private Integer tell(String kind, Selector test) {
    Integer number = numbers.get(test.number).intValue();
    Watchdog.allow(millis);
    Worker.event(Json.object("test", number, "kind", kind));
    return number;
  }
}
