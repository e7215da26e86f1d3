package dev.gamboa.bench.startup;

import static dev.gamboa.bench.binding.Status.check;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;

/** Prints the nanoseconds from {@code main} to the first finished copy, with JCuda. */
final class JCudaFirstCopy {
  private JCudaFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    if (args[2].startsWith("/")) {
      // JCuda has no setting for the driver, and links to one that is already loaded.
      System.load(args[2]);
    }
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    CUdeviceptr buffer = new CUdeviceptr();
    check(cuInit(0));
    check(cuDeviceGet(device, Integer.parseInt(args[1])));
    check(cuDevicePrimaryCtxRetain(context, device));
    check(cuCtxPushCurrent(context));
    check(cuMemAlloc(buffer, data.length));
    check(cuMemcpyHtoD(buffer, Pointer.to(data), data.length));
    check(cuCtxSynchronize());
    System.out.println(System.nanoTime() - start);
  }
}
