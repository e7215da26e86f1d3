package dev.gamboa.examples.blas;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.examples.NotInstalledException;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.OpenClInterop;

/** A BLAS library's single-precision matrix product, on the stream of an interop object. */
public interface Gemm extends AutoCloseable {
  /**
   * Returns the library that suits the object's runtime. Close it before the object.
   *
   * @throws NotInstalledException if that library is missing
   */
  static Gemm on(Interop io) {
    return switch (io) {
      case OpenClInterop openCl -> new ClBlast(openCl);
      case CudaDriverInterop cuda -> new CuBlas(cuda);
      default -> throw new IllegalArgumentException("Needs opencl or cuda_driver, not " + io);
    };
  }

  /** Queues C = A B and does not wait. A is m by k, B is k by n, and all three are row-major. */
  void multiply(int m, int n, int k, DeviceBuffer a, DeviceBuffer b, DeviceBuffer c);

  @Override
  void close();
}
