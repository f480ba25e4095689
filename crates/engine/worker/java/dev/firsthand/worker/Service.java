package dev.firsthand.worker;

/**
 * What a {@link Worker} is there for. Its class has a public constructor that takes a {@link
 * Message}. Results are what {@link Json} writes. An exception is our own failure.
 */
public interface Service {
  Object serve(Message request) throws Exception;

  /** Is called by the {@link Watchdog}, again and again, while the work is past its time. */
  default void late() {}

  /** What is known of a job that costs the JVM, or null. Is called by another thread. */
  default Object unfinished() {
    return null;
  }
}
