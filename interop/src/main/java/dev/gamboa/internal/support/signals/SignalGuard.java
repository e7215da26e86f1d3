package dev.gamboa.internal.support.signals;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's signal handlers through one driver call. The JVM relies on them for {@code 7 /
 * 0}, null checks, stack overflows and safepoints. When such a signal reaches LLVM's handler
 * instead, LLVM deletes the files of the build in progress, or ends the process.
 *
 * <p>A driver is kept off the handlers beforehand where it can be. Otherwise they are put back as
 * soon as they are seen to be gone. For one thread at a time.
 */
public final class SignalGuard {
  private static final boolean APPLIES = !Os.IS_WINDOWS && hasNativeAccess();

  private final @Nullable Handlers before;
  private @Nullable String taker;

  /** Starts guarding. */
  public SignalGuard() {
    disarmLoadedCompilers();
    before = APPLIES ? new Handlers() : null;
  }

  /** Without it no driver loads either, and the loader's message names the flag. */
  private static boolean hasNativeAccess() {
    try {
      var _ = MemorySegment.NULL.reinterpret(0);
      return true;
    } catch (IllegalCallerException denied) {
      return false;
    }
  }

  /** For a backend to call inside a guarded call, between loading a compiler and using it. */
  public static void disarmLoadedCompilers() {
    if (APPLIES) {
      LoadedLlvms.disarmAll();
    }
  }

  /**
   * Tells a driver that is yet to start to leave the handlers alone. The user's own value stays.
   */
  public static void tellDrivers(String variable, String value) {
    if (APPLIES && Os.IS_LINUX) {
      Libc.setIfAbsent(variable, value);
    }
  }

  /** Puts back the handlers that drivers have replaced so far. The call may still be running. */
  public void restore() {
    String library = before == null ? null : before.restore();
    taker = library == null ? taker : library;
  }

  /** Ends the guard, and returns a warning if the handlers could not be kept. */
  public @Nullable String end() {
    if (before == null) {
      return null;
    }
    restore();
    disarmLoadedCompilers();
    String keeper = before.presentTaker();
    if (keeper != null) {
      return warning(keeper + " has replaced the JVM's signal handlers");
    }
    return taker == null || LoadedLlvms.canDisarm(taker)
        ? null
        : warning(
            taker + " took the JVM's signal handlers for a moment, and cannot be kept from it");
  }

  private static String warning(String problem) {
    Path jsig = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("jsig"));
    return "%s. That can fail a build or end the process. Start Java with %s=%s"
        .formatted(problem, Os.IS_LINUX ? "LD_PRELOAD" : "DYLD_INSERT_LIBRARIES", jsig);
  }
}
