package dev.gamboa.examples.arrow;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.examples.Floats;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float4Vector;

/** Doubles an Arrow vector where it lies. Arrow needs {@code --add-opens} for {@code java.nio}. */
public final class ScaleArrowVector {
  private ScaleArrowVector() {}

  public static void main(String[] args) {
    Device device = Devices.defaultDevice();
    try (BufferAllocator allocator = new RootAllocator();
        Float4Vector vector = new Float4Vector("x", allocator);
        DeviceStream stream = device.newStream();
        Program program = Floats.compile(device)) {
      vector.allocateNew(4);
      vector.set(0, 1);
      vector.set(1, 2);
      vector.setNull(2);
      vector.set(3, 4);
      vector.setValueCount(4);

      // The vector must not grow or close while it is registered: either frees this memory.
      MemorySegment values =
          MemorySegment.ofAddress(vector.getDataBufferAddress())
              .reinterpret((long) Float.BYTES * vector.getValueCount());
      try (SharedBuffer x = device.register(values)) {
        // A null's slot is scaled too, which is harmless: validity is in a buffer of its own.
        Floats.scale(stream, program, x, 2);
        stream.synchronize();
        System.out.println(vector + (x.isZeroCopy() ? " in place" : " through the driver's copy"));
      }
    }
  }
}
