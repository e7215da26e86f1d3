package dev.gamboa.internal.backend.hip;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.CStrings;

/**
 * Turns a {@code hipError_t} into an exception. Every failure passes through here, since HIP keeps
 * it as the thread's last error, where the next library's check would find it.
 */
final class HipStatus {
  private HipStatus() {}

  static void check(int status, String call) {
    if (status != 0) {
      throw failure(status, call);
    }
  }

  /** Checks a release, which has nothing left to do once the runtime is shutting down. */
  static void checkRelease(int status, String call) {
    var _ = refused(status, Hip.hipErrorDeinitialized(), call);
  }

  /** Returns whether a call gave the one error that its caller expects; throws for any other. */
  static boolean refused(int status, int expected, String call) {
    DeviceException failure = status == 0 ? null : failure(status, call);
    if (failure != null && (status != expected || failure instanceof DeviceLostException)) {
      throw failure;
    }
    return failure != null;
  }

  /** For a call whose failure does not matter. */
  static boolean succeeded(int status) {
    if (status != 0) {
      var _ = Hip.hipGetLastError();
    }
    return status == 0;
  }

  static DeviceException failure(int status, String call) {
    ForeignRuntime hip = ForeignRuntime.HIP;
    var _ = Hip.hipGetLastError();
    if (status == Hip.hipErrorNoDevice()) {
      return noDevice(status, call);
    } else if (status == Hip.hipErrorOutOfMemory()) {
      return new DeviceOutOfMemoryException(hip, call, status, name(status), "");
    } else if (isSticky(status) || isLeftByAFault(status)) {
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

  /** After a kernel's fault, HIP 7 gives one of these from every call, this one included. */
  private static boolean isLeftByAFault(int status) {
    boolean possible =
        status == Hip.hipErrorUnknown()
            || status == Hip.hipErrorInvalidValue()
            || status == Hip.hipErrorInvalidSource()
            || status == Hip.hipErrorInvalidKernelFile()
            || status == Hip.hipErrorLaunchOutOfResources();
    return possible && Hip.hipGetLastError() == status;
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
