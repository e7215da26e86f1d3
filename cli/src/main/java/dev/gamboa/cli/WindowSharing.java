package dev.gamboa.cli;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Gives a device each mapped window, in place if its driver allows, and records what it copied. */
final class WindowSharing {
  private final DeviceStream stream;
  private long mirroredBytes;
  private long copiedBytes;
  private String refusal = "";

  WindowSharing(DeviceStream stream) {
    this.stream = stream;
  }

  /** The caller closes the buffer before it unmaps the window. */
  DeviceBuffer share(MemorySegment window) {
    try {
      SharedBuffer shared = stream.device().register(window);
      if (!shared.isZeroCopy()) {
        mirroredBytes += window.byteSize();
      }
      return shared;
    } catch (DeviceLostException e) {
      throw e;
    } catch (DeviceException e) {
      refusal = String.valueOf(e.getMessage());
      return copy(window);
    }
  }

  private DeviceBuffer copy(MemorySegment window) {
    DeviceBuffer buffer = stream.allocate(window.byteSize());
    try {
      stream.copy(window, buffer);
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
    copiedBytes += window.byteSize();
    return buffer;
  }

  /** Says how many bytes were copied, and why. */
  String describeCopies() {
    List<String> lines = new ArrayList<>();
    if (copiedBytes > 0) {
      lines.add(Units.bytes(copiedBytes) + ": the driver cannot share the mapping: " + refusal);
    }
    if (mirroredBytes > 0) {
      lines.add("up to " + Units.bytes(mirroredBytes) + ": the driver may keep a copy of its own");
    }
    return lines.isEmpty() ? "0 bytes (zero-copy)" : String.join("\n", lines);
  }
}
