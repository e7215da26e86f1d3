package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.spi.CallerScope;
import org.jspecify.annotations.Nullable;

/** Whether one context has been lost. Whoever calls its backend records what that throws. */
public final class Loss {
  private final String deviceName;
  private volatile @Nullable DeviceLostException first;

  public Loss(String deviceName) {
    this.deviceName = deviceName;
  }

  /** Returns the exception, for throwing. */
  DeviceLostException record(DeviceLostException cause) {
    if (first == null) {
      first = cause;
    }
    return cause;
  }

  /** Enters a scope of this context for the user's calls. */
  public int enter(CallerScope scope) {
    check();
    try {
      return scope.enter();
    } catch (DeviceLostException e) {
      throw record(e);
    }
  }

  @Nullable DeviceLostException cause() {
    return first;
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
