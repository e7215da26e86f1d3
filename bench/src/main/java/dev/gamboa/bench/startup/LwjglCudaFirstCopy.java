package dev.gamboa.bench.startup;

import static dev.gamboa.bench.binding.Status.check;
import static org.lwjgl.cuda.CU.cuCtxPushCurrent;
import static org.lwjgl.cuda.CU.cuCtxSynchronize;
import static org.lwjgl.cuda.CU.cuDeviceGet;
import static org.lwjgl.cuda.CU.cuDevicePrimaryCtxRetain;
import static org.lwjgl.cuda.CU.cuInit;
import static org.lwjgl.cuda.CU.cuMemAlloc;
import static org.lwjgl.cuda.CU.cuMemcpyHtoD;

import java.nio.IntBuffer;
import java.util.Arrays;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** Prints the nanoseconds from {@code main} to the first finished copy, with LWJGL's CUDA. */
final class LwjglCudaFirstCopy {
  private LwjglCudaFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    System.setProperty("org.lwjgl.cuda.libname", args[2]);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer device = stack.mallocInt(1);
      PointerBuffer result = stack.mallocPointer(1);
      check(cuInit(0));
      check(cuDeviceGet(device, Integer.parseInt(args[1])));
      check(cuDevicePrimaryCtxRetain(result, device.get(0)));
      check(cuCtxPushCurrent(result.get(0)));
      check(cuMemAlloc(result, data.length));
      check(cuMemcpyHtoD(result.get(0), stack.bytes(data)));
      check(cuCtxSynchronize());
    }
    System.out.println(System.nanoTime() - start);
  }
}
