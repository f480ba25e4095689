package dev.firsthand.launcher;

/** Something keeps us from recording or reporting. The message names the cause and the fix. */
public final class FirsthandException extends Exception {
  private static final long serialVersionUID = 1L;

  public FirsthandException(String message) {
    super(message);
  }

  public FirsthandException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
