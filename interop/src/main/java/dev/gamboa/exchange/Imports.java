package dev.gamboa.exchange;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** Makes a producer's memory a buffer, and gives it back. */
final class Imports {
  private Imports() {}

  static Tensor take(DeviceStream stream, ManagedTensor struct) {
    struct.checkVersion();
    Geometry geometry = struct.geometry();
    Validate.isTrue(
        struct.data() != 0 || geometry.byteSize == 0, "The tensor has elements and NULL data");
    DlDevice ours = DlDevice.of(stream.device());
    DlDevice theirs = struct.device();
    if (ours.addresses(theirs)) {
      return borrow(stream, struct, geometry);
    }
    if (theirs.isHostMemory()) {
      return register(stream.device(), struct, geometry);
    }
    throw new IllegalArgumentException(
        "The tensor is on " + theirs + ", and the stream on " + ours);
  }

  private static Tensor borrow(DeviceStream stream, ManagedTensor struct, Geometry geometry) {
    long start = geometry.byteSize == 0 ? 0 : struct.byteOffset() - geometry.origin;
    long handle = struct.data();
    if (struct.device().type() == DlDevice.OPENCL) {
      Validate.isTrue(start >= 0, "The tensor starts %d bytes before its cl_mem", -start);
    } else {
      handle += start;
      start = 0;
    }
    DeviceBuffer whole =
        stream.borrow(MemorySegment.ofAddress(handle), start + geometry.byteSize, struct::delete);
    DeviceBuffer part = whole.slice(start, geometry.byteSize);
    return new Tensor(struct.isReadOnly() ? part.asReadOnly() : part, geometry, whole::close);
  }

  @SuppressWarnings("MustBeClosedChecker") // The tensor owns the arena.
  private static Tensor register(Device device, ManagedTensor struct, Geometry geometry) {
    // The arena is what makes the segment throw once the producer has its memory back.
    Arena arena = Arena.ofShared();
    MemorySegment memory =
        MemorySegment.ofAddress(struct.data() + struct.byteOffset() - geometry.origin)
            .reinterpret(geometry.byteSize, arena, null);
    SharedBuffer buffer = device.register(struct.isReadOnly() ? memory.asReadOnly() : memory);
    return new Tensor(
        buffer,
        geometry,
        () -> {
          buffer.close();
          if (closeIfOpen(arena)) {
            struct.delete();
          }
        });
  }

  private static boolean closeIfOpen(Arena arena) {
    synchronized (arena) {
      if (!arena.scope().isAlive()) {
        return false;
      }
      arena.close();
      return true;
    }
  }
}
