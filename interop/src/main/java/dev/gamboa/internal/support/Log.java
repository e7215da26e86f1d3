package dev.gamboa.internal.support;

/** The library's log. The logging framework is loaded only when there is something to say. */
public final class Log {
  private Log() {}

  public static void warn(String message) {
    System.getLogger("dev.gamboa").log(System.Logger.Level.WARNING, message);
  }

  /** Warns from another thread, for code whose caller may hold a lock. */
  public static void warnLater(String message) {
    Thread.startVirtualThread(() -> warn(message));
  }
}
