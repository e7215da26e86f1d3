package dev.gamboa.internal.spi;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of hardware as one backend sees it. Safe from any thread. */
public interface BackendDevice {
  DeviceFacts facts();

  Vendor vendor();

  /** Returns the runtimes whose handles the device offers, the default first. */
  List<ForeignRuntime> runtimes();

  /** Opens the context that the listed device uses. It is never released. */
  BackendContext openPrimary();

  /**
   * Finds the context of someone else's stream. A default stream is of the thread's current
   * context.
   *
   * @return null if the stream is of another device
   * @throws IllegalArgumentException for a kind of stream that cannot be adopted
   */
  @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream);

  /** Returns the scope of someone else's context, or null if that of the primary one serves. */
  default @Nullable CallerScope callerScopeOf(MemorySegment context) {
    return null;
  }
}
