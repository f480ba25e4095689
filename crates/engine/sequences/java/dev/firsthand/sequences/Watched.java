package dev.firsthand.sequences;

import dev.firsthand.worker.Rerun;
import dev.firsthand.worker.Selector;
import dev.firsthand.worker.Session;
import java.util.List;

/** Runs recorded tests again, and tells the {@link Journal} where each starts and ends. */
public final class Watched implements Rerun.Listener {
  private final Session session = new Session();
  private final List<String> numbers = session.next();

  private Watched() {}

  /** Is sent the tests' numbers, and then their selectors. */
  public static void main(String[] arguments) throws ClassNotFoundException {
    // These read system properties, which a test may replace.
    for (Class<?> type : new Class<?>[] {Watch.class, Journal.class, Layout.class}) {
      Class.forName(type.getName());
    }
    Watched run = new Watched();
    new Rerun(Watched.class.getClassLoader(), false).run(Selector.read(run.session.next()), run);
    Journal.turnTo(null);
    run.session.answer("Done");
  }

  @Override
  public void started(Selector test) {
    Journal.turnTo(tell("Started", test));
  }

  @Override
  public void failed(Selector test, Throwable failure) {
    tell("Failed", test);
  }

  @Override
  public void finished(Selector test, boolean complete) {
    Journal.turnTo(null);
    tell(complete ? "Finished" : "GaveUp", test);
  }

  @Override
  public boolean hasHeardEnough() {
    return false;
  }

  private Integer tell(String event, Selector test) {
    Integer number = Integer.valueOf(numbers.get(test.number));
    session.answer(Digests.tagged(event, number));
    return number;
  }
}
