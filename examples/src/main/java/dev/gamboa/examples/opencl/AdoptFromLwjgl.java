package dev.gamboa.examples.opencl;

import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_MEM_COPY_HOST_PTR;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clCreateCommandQueue;
import static org.lwjgl.opencl.CL10.clCreateContext;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;
import static org.lwjgl.opencl.CL10.clReleaseCommandQueue;
import static org.lwjgl.opencl.CL10.clReleaseContext;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.Arrays;
import org.apache.commons.lang3.Validate;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** LWJGL makes a context, a queue and a buffer. Our kernel runs on them, and LWJGL reads back. */
public final class AdoptFromLwjgl {
  private AdoptFromLwjgl() {}

  public static void main(String[] args) {
    // Listing first lets Gamboa keep PoCL from replacing the JVM's signal handlers.
    Validate.validState(!Devices.all().isEmpty(), "There is no device");
    float[] values = {1, 2, 3};
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer found = stack.mallocPointer(1);
      check(clGetPlatformIDs(found, (IntBuffer) null));
      check(clGetDeviceIDs(found.get(0), CL_DEVICE_TYPE_ALL, found, (IntBuffer) null));
      int[] status = {0};
      long context = clCreateContext(null, found, null, 0, status);
      check(status[0]);
      long queue = clCreateCommandQueue(context, found.get(0), 0, status);
      check(status[0]);
      long memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values, status);
      check(status[0]);

      try (Interop io = Interop.adopt(ForeignRuntime.OPENCL, MemorySegment.ofAddress(queue));
          Program program = Floats.compile(io.stream().device());
          DeviceBuffer x = io.stream().borrow(MemorySegment.ofAddress(memory), 3 * Float.BYTES)) {
        Floats.scale(io.stream(), program, x, 2);
      }

      // All three are still LWJGL's to use and release.
      check(clEnqueueReadBuffer(queue, memory, true, 0, values, null, null));
      check(clReleaseMemObject(memory));
      check(clReleaseCommandQueue(queue));
      check(clReleaseContext(context));
    }
    System.out.println(Arrays.toString(values));
  }

  private static void check(int status) {
    Validate.validState(status == 0, "OpenCL failed with status %d", status);
  }
}
