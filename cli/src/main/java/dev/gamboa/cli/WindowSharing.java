package dev.gamboa.cli;

import dev.gamboa.device.Device;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.MemorySegment;

/** Gives a device each mapped window, and counts the bytes that it could not use in place. */
final class WindowSharing {
  private final Device device;
  private long copiedBytes;

  WindowSharing(Device device) {
    this.device = device;
  }

  /** The caller closes the buffer before it unmaps the window. */
  SharedBuffer share(MemorySegment window) {
    SharedBuffer shared = device.register(window);
    if (!shared.isZeroCopy()) {
      copiedBytes += window.byteSize();
    }
    return shared;
  }

  String describeCopies() {
    return copiedBytes == 0
        ? "0 bytes (zero-copy)"
        : Units.bytes(copiedBytes) + ": the device cannot use the mapping in place";
  }
}
