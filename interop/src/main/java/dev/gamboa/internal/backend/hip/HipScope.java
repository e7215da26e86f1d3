package dev.gamboa.internal.backend.hip;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.spi.CallerScope;

/** A device as the thread's current one. The token is the device that was current before. */
record HipScope(HipDriver driver) implements CallerScope {
  @Override
  public boolean isOfThread() {
    return true;
  }

  @Override
  public int enter() {
    return driver.enter();
  }

  @Override
  public void leave(int token) {
    HipDriver.restore(token);
  }

  @Override
  public DeviceException failure(int status, String call) {
    return HipStatus.failure(status, call);
  }
}
