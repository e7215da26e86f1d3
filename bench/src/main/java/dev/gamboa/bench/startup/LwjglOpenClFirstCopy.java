package dev.gamboa.bench.startup;

import static dev.gamboa.bench.binding.Status.check;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_MEM_READ_WRITE;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clCreateCommandQueue;
import static org.lwjgl.opencl.CL10.clCreateContext;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clFinish;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;

import java.nio.IntBuffer;
import java.util.Arrays;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;

/** Prints the nanoseconds from {@code main} to the first finished copy, with LWJGL's OpenCL. */
final class LwjglOpenClFirstCopy {
  private LwjglOpenClFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    int platformIndex = Integer.parseInt(args[0]);
    int deviceIndex = Integer.parseInt(args[1]);
    Configuration.OPENCL_LIBRARY_NAME.set(args[2]);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer status = stack.mallocInt(1);
      PointerBuffer platforms = stack.mallocPointer(platformIndex + 1);
      check(clGetPlatformIDs(platforms, (IntBuffer) null));
      PointerBuffer devices = stack.mallocPointer(deviceIndex + 1);
      check(
          clGetDeviceIDs(
              platforms.get(platformIndex), CL_DEVICE_TYPE_ALL, devices, (IntBuffer) null));
      long device = devices.get(deviceIndex);
      long context = clCreateContext(null, device, null, 0, status);
      check(status.get(0));
      long queue = clCreateCommandQueue(context, device, 0, status);
      check(status.get(0));
      long buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, data.length, status);
      check(status.get(0));
      check(clEnqueueWriteBuffer(queue, buffer, true, 0, stack.bytes(data), null, null));
      check(clFinish(queue));
    }
    System.out.println(System.nanoTime() - start);
  }
}
