package dev.gamboa.internal.backend.hip;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.CStrings;

/** Turns a {@code hipError_t} into an exception. */
final class HipStatus {
  private HipStatus() {}

  static void check(int status, String call) {
    if (status != 0) {
      throw failure(status, call);
    }
  }

  /** Checks a release, which has nothing left to do once the runtime is shutting down. */
  static void checkRelease(int status, String call) {
    if (status != Hip.hipErrorDeinitialized()) {
      check(status, call);
    }
  }

  static DeviceException failure(int status, String call) {
    ForeignRuntime hip = ForeignRuntime.HIP;
    if (status == Hip.hipErrorNoDevice()) {
      return noDevice(status, call);
    } else if (status == Hip.hipErrorOutOfMemory()) {
      return new DeviceOutOfMemoryException(hip, call, status, name(status), "");
    } else if (isSticky(status)) {
      return new DeviceLostException(
          hip, call, status, name(status), "earlier work may be the cause");
    } else if (status == Hip.hipErrorNotSupported() || status == Hip.hipErrorInsufficientDriver()) {
      return new UnavailableException(hip, call, status, name(status), "");
    }
    return new DeviceException(hip, call, status, name(status), "");
  }

  static UnavailableException noDevice(int status, String call) {
    return new UnavailableException(
        ForeignRuntime.HIP, call, status, name(status), "no AMD GPU is visible");
  }

  private static boolean isSticky(int status) {
    return status == Hip.hipErrorIllegalAddress()
        || status == Hip.hipErrorLaunchTimeOut()
        || status == Hip.hipErrorAssert()
        || status == Hip.hipErrorLaunchFailure()
        || status == Hip.hipErrorECCNotCorrectable();
  }

  static String name(int status) {
    return CStrings.read(Hip.hipGetErrorName(status), "unknown hipError_t");
  }
}
