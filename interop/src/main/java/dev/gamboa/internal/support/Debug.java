package dev.gamboa.internal.support;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The {@code gamboa.debug} setting: every operation waits for its work, and objects still open at
 * exit are reported. It is a constant, so it costs compiled code nothing when it is off.
 */
public final class Debug {
  public static final String SETTING = "gamboa.debug";

  public static final boolean ON = Settings.isOn(SETTING);

  /** Each open object, with the stack that made it. */
  private static final Map<Object, Throwable> OPEN = new ConcurrentHashMap<>();

  static {
    if (ON) {
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(Debug::report, "gamboa-debug"));
      } catch (IllegalStateException e) {
        // The first use is in another shutdown hook, which a report could not wait for.
      }
    }
  }

  private Debug() {}

  public static <T> T opened(T object) {
    if (ON) {
      OPEN.put(object, new Throwable());
    }
    return object;
  }

  public static void closed(Object object) {
    if (ON) {
      OPEN.remove(object);
    }
  }

  /** Writes to standard error, because logging frameworks close in shutdown hooks of their own. */
  private static void report() {
    StringBuilder text = new StringBuilder();
    OPEN.forEach(
        (object, origin) -> {
          text.append("gamboa.debug: never closed: ").append(object).append('\n');
          for (StackTraceElement frame : origin.getStackTrace()) {
            if (!frame.getClassName().startsWith("dev.gamboa.internal.")) {
              text.append("\tat ").append(frame).append('\n');
            }
          }
        });
    System.err.print(text);
  }
}
