package dev.gamboa.internal.backend.hsa;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.CStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.StringUtils;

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
      MemorySegment text = arena.allocate(ADDRESS);
      String unknown = "unknown hsa_status_t";
      return Hsa.hsa_status_string(status, text) == 0
          ? StringUtils.substringBefore(CStrings.read(text.get(ADDRESS, 0), unknown), ':')
          : unknown;
    }
  }
}
