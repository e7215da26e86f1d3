package dev.gamboa.examples.cuda;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.CudaDriverInterop;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** A JCuda program works on stream 0 of its own context. Our kernel runs between its two copies. */
public final class JoinJCuda {
  /** JCuda tells an address only to a subclass. */
  private static final class Address extends Pointer {
    Address(Pointer pointer) {
      super(pointer);
    }

    MemorySegment segment() {
      return MemorySegment.ofAddress(getNativePointer() + getByteOffset());
    }
  }

  private JoinJCuda() {}

  /** Prints 1, 2 and 3, doubled. */
  public static void main(String[] args) {
    JCudaDriver.setExceptionsEnabled(true);
    cuInit(0);
    var device = new CUdevice();
    cuDeviceGet(device, 0);
    var context = new CUcontext();
    cuCtxCreate(context, 0, device);
    float[] values = {1, 2, 3};
    long bytes = (long) Float.BYTES * values.length;
    var pointer = new CUdeviceptr();
    cuMemAlloc(pointer, bytes);
    cuMemcpyHtoD(pointer, Pointer.to(values), bytes);

    try (CudaDriverInterop joined = CudaDriverInterop.adopt(MemorySegment.NULL);
        Program program = Floats.compile(joined.stream().device())) {
      var x = joined.stream().view(new Address(pointer).segment(), bytes);
      Floats.scale(joined.stream(), program, x, 2);
      cuMemcpyDtoH(Pointer.to(values), pointer, bytes);
    }

    cuMemFree(pointer);
    cuCtxDestroy(context);
    System.out.println(Arrays.toString(values));
  }
}
