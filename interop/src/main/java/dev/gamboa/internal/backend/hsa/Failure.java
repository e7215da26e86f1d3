package dev.gamboa.internal.backend.hsa;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.ForeignRuntime;

/** Why queued work will never finish. Noting one makes no driver call, so a callback can. */
record Failure(String call, int status, String detail) {
  static Failure ofQueued(String call, int status) {
    return new Failure(call, status, "it was queued earlier, and nothing behind it will run");
  }

  DeviceLostException toException() {
    return new DeviceLostException(
        ForeignRuntime.HSA, call, status, HsaStatus.name(status), detail);
  }
}
