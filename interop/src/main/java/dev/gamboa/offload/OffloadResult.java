package dev.gamboa.offload;

import dev.gamboa.device.DeviceEvent;

/** What a call of a {@link Variants} did. Safe from any thread. */
public final class OffloadResult {
  private final String variant;
  private final boolean ranOnHost;
  private final DeviceEvent completion;

  OffloadResult(String variant, boolean ranOnHost, DeviceEvent completion) {
    this.variant = variant;
    this.ranOnHost = ranOnHost;
    this.completion = completion;
  }

  /** Returns the name of the variant that ran, or the function's own for its base. */
  public String variant() {
    return variant;
  }

  /** Returns whether it ran as Java on the host. */
  public boolean ranOnHost() {
    return ranOnHost;
  }

  /** Returns an event that follows the work, for later calls to depend on. It needs no closing. */
  public DeviceEvent completion() {
    return completion;
  }

  @Override
  public String toString() {
    return variant + (ranOnHost ? " on the host" : " on the device");
  }
}
