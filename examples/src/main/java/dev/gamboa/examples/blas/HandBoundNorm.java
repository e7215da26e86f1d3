package dev.gamboa.examples.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Operations;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.examples.NotInstalledException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A routine that {@code Blas} lacks, bound by hand. Any other library is joined in this way. */
public final class HandBoundNorm {
  /** From {@code clblast_c.h}. */
  interface ClBlast {
    void CLBlastSnrm2(
        long n,
        DeviceBuffer norm,
        long normOffset,
        DeviceBuffer x,
        long xOffset,
        long xStep,
        MemorySegment queue,
        MemorySegment event);
  }

  private final ClBlast clBlast =
      CLibrary.find("libclblast.so.1")
          .orElseThrow(() -> new NotInstalledException("libclblast"))
          .bind(ClBlast.class);

  private HandBoundNorm() {}

  public static void main(String[] args) {
    Device device =
        Devices.all().stream()
            .filter(found -> found.runtimes().contains(ForeignRuntime.OPENCL))
            .findFirst()
            .orElseThrow(() -> new NotInstalledException("an OpenCL driver"));
    System.out.println(run(device));
  }

  /** Returns the length of the vector (3, 4, 12). */
  public static float run(Device device) {
    try (DeviceStream stream = device.newStream();
        DeviceScope scope = stream.scope()) {
      DeviceArray<float[]> norm = scope.allocate(JAVA_FLOAT, 1);
      new HandBoundNorm().norm(stream, scope.upload(new float[] {3, 4, 12}), norm);
      return stream.download(norm)[0];
    }
  }

  /**
   * Naming the buffers keeps them alive and orders them with other streams. The input is a read.
   */
  private void norm(Operations on, DeviceArray<float[]> x, DeviceArray<float[]> norm) {
    on.call(
        queue -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment variable = arena.allocateFrom(ADDRESS, queue);
            clBlast.CLBlastSnrm2(x.length(), norm, 0, x, 0, 1, variable, MemorySegment.NULL);
          }
        },
        x.asReadOnly(),
        norm);
  }
}
