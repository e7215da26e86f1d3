package dev.gamboa.examples.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.Floats;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.interop.CudaInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The CUDA runtime API makes a stream and a pointer. Our kernel runs between its two copies. */
public final class AdoptRuntimeStream {
  private static final int HOST_TO_DEVICE = 1;
  private static final int DEVICE_TO_HOST = 2;

  private AdoptRuntimeStream() {}

  public static void main(String[] args) {
    System.out.println(Arrays.toString(run(Devices.defaultDevice())));
  }

  /** Returns 1, 2 and 3, doubled. */
  public static float[] run(Device device) {
    CLibrary cudart =
        CLibrary.find("libcudart.so.13", "libcudart.so.12", "libcudart.so.11.0")
            .orElseThrow(() -> new NotInstalledException("libcudart"));
    try (Interop target = CudaInterop.init(device, InteropType.TARGET)) {
      // The runtime API works in the thread's current context, so it needs no cudaSetDevice.
      return target.call(() -> doubleBetweenCopies(cudart));
    }
  }

  private static float[] doubleBetweenCopies(CLibrary cudart) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocateFrom(JAVA_FLOAT, 1, 2, 3);
      long bytes = values.byteSize();
      MemorySegment cell = arena.allocate(ADDRESS);
      cudart.check("cudaStreamCreate", cell);
      MemorySegment stream = cell.get(ADDRESS, 0);
      cudart.check("cudaMalloc", cell, bytes);
      MemorySegment pointer = cell.get(ADDRESS, 0);
      cudart.check("cudaMemcpyAsync", pointer, values, bytes, HOST_TO_DEVICE, stream);

      try (Interop io = CudaInterop.adopt(stream);
          Program program = Floats.compile(io.stream().device())) {
        Floats.scale(io.stream(), program, io.stream().view(pointer, bytes), 2);
        cudart.check("cudaMemcpyAsync", values, pointer, bytes, DEVICE_TO_HOST, stream);
      }

      cudart.check("cudaFree", pointer);
      cudart.check("cudaStreamDestroy", stream);
      return values.toArray(JAVA_FLOAT);
    }
  }
}
