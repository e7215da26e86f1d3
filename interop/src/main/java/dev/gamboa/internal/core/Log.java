package dev.gamboa.internal.core;

/** The library's log. The logging framework is loaded only when there is something to say. */
public final class Log {
  private Log() {}

  public static void warn(String message) {
    System.getLogger("dev.gamboa").log(System.Logger.Level.WARNING, message);
  }
}
