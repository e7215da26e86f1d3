package dev.gamboa.internal.backend.hsa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.CStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Turns an {@code hsa_status_t} into an exception. */
final class HsaStatus {
  private HsaStatus() {}

  static void check(int status, String call) {
    if (status != 0) {
      throw failure(status, call);
    }
  }

  static DeviceException failure(int status, String call) {
    ForeignRuntime hsa = ForeignRuntime.HSA;
    if (status == Hsa.HSA_STATUS_ERROR_OUT_OF_RESOURCES()) {
      return new DeviceOutOfMemoryException(hsa, call, status, name(status), "");
    }
    return status == Hsa.HSA_STATUS_ERROR_FATAL()
        ? new DeviceLostException(hsa, call, status, name(status), "")
        : new DeviceException(hsa, call, status, name(status), "");
  }

  /** The runtime's text is the constant's name, a colon and a sentence. */
  static String name(int status) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(JAVA_LONG);
      String unknown = "unknown hsa_status_t";
      if (Hsa.hsa_status_string(status, cell) != 0) {
        return unknown;
      }
      return CStrings.read(MemorySegment.ofAddress(cell.get(JAVA_LONG, 0)), unknown)
          .split(":", 2)[0];
    }
  }
}
