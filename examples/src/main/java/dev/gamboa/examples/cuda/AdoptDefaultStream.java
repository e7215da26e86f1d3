package dev.gamboa.examples.cuda;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.Interop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Our kernel runs between two blocking copies, which older CUDA code makes with no stream. */
public final class AdoptDefaultStream {
  private AdoptDefaultStream() {}

  public static void main(String[] args) {
    System.out.println(Arrays.toString(run(Devices.defaultDevice())));
  }

  /** Returns 1, 2 and 3, doubled. */
  public static float[] run(Device device) {
    try (Interop io = CudaDriverInterop.adopt(device, MemorySegment.NULL);
        Arena arena = Arena.ofConfined();
        Program program = Floats.compile(io.stream().device());
        DeviceBuffer x = io.stream().allocate(JAVA_FLOAT, 3)) {
      MemorySegment values = arena.allocateFrom(JAVA_FLOAT, 1, 2, 3);
      long pointer = x.handle().address();
      io.run(
          () -> io.check(Cuda.cuMemcpyHtoD_v2(pointer, values, x.byteSize()), "cuMemcpyHtoD"), x);
      Floats.scale(io.stream(), program, x, 2);
      io.run(
          () -> io.check(Cuda.cuMemcpyDtoH_v2(values, pointer, x.byteSize()), "cuMemcpyDtoH"), x);
      return values.toArray(JAVA_FLOAT);
    }
  }
}
