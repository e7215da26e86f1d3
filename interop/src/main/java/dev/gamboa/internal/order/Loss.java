package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import org.jspecify.annotations.Nullable;

/** Whether one context has been lost. Whoever calls its backend records what that throws. */
public final class Loss {
  private final String deviceName;
  private volatile @Nullable DeviceLostException first;

  Loss(String deviceName) {
    this.deviceName = deviceName;
  }

  /** Returns the exception, for throwing. */
  DeviceLostException record(DeviceLostException cause) {
    if (first == null) {
      first = cause;
    }
    return cause;
  }

  public boolean hasHappened() {
    return first != null;
  }

  /** Throws if the context is lost. */
  public void check() {
    DeviceLostException cause = first;
    if (cause != null) {
      throw again(cause);
    }
  }

  private DeviceLostException again(DeviceLostException cause) {
    return new DeviceLostException(
        cause.runtime().orElseThrow(),
        cause.call(),
        cause.status(),
        cause.statusName(),
        "that was earlier, and " + deviceName + " has been lost since");
  }
}
