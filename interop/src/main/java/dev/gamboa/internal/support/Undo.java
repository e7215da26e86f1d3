package dev.gamboa.internal.support;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cleans up after a step that failed, without hiding that failure behind the clean-up's own. */
public final class Undo {
  private Undo() {}

  public static <T extends @Nullable Object> T onFailure(Supplier<T> step, Runnable undo) {
    try {
      return step.get();
    } catch (RuntimeException | Error e) {
      try {
        undo.run();
      } catch (DeviceException second) {
        e.addSuppressed(second);
      }
      throw e;
    }
  }

  public static void ifFails(Runnable step, Runnable undo) {
    var _ =
        onFailure(
            () -> {
              step.run();
              return step;
            },
            undo);
  }

  /** Releases a temporary, with one more try. Its failure must not lose the result it served. */
  public static void quietly(Runnable release) {
    for (int tries = 0; tries < 2; tries++) {
      try {
        release.run();
        return;
      } catch (DeviceLostException e) {
        // The release may have taken effect all the same, and the context's next call reports this.
        return;
      } catch (DeviceException e) {
        // Trying again is all that can be done.
      }
    }
  }
}
