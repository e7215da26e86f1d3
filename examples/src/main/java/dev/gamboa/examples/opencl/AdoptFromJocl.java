package dev.gamboa.examples.opencl;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.commons.lang3.Validate;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;

/** JOCL makes a queue and a buffer, and has Gamboa release the buffer once our work is done. */
public final class AdoptFromJocl {
  private AdoptFromJocl() {}

  public static void main(String[] args) {
    // Listing first lets Gamboa keep PoCL from replacing the JVM's signal handlers.
    Validate.validState(!Devices.all().isEmpty(), "There is no device");
    CL.setExceptionsEnabled(true);
    var platforms = new cl_platform_id[1];
    var devices = new cl_device_id[1];
    CL.clGetPlatformIDs(1, platforms, null);
    CL.clGetDeviceIDs(platforms[0], CL.CL_DEVICE_TYPE_ALL, 1, devices, null);
    cl_context context = CL.clCreateContext(null, 1, devices, null, null, null);
    cl_command_queue queue = CL.clCreateCommandQueueWithProperties(context, devices[0], null, null);
    float[] values = {1, 2, 3};
    long bytes = 3 * Float.BYTES;
    cl_mem memory =
        CL.clCreateBuffer(context, CL.CL_MEM_COPY_HOST_PTR, bytes, Pointer.to(values), null);
    Runnable release =
        () -> {
          CL.clReleaseMemObject(memory);
          System.out.println("released");
        };

    try (Interop io =
            Interop.adopt(
                ForeignRuntime.OPENCL, MemorySegment.ofAddress(queue.getNativePointer()));
        Program program = Floats.compile(io.stream().device());
        DeviceBuffer x =
            io.stream()
                .borrow(MemorySegment.ofAddress(memory.getNativePointer()), bytes, release)) {
      Floats.scale(io.stream(), program, x, 2);
      // JOCL's read follows our kernel on the same queue.
      CL.clEnqueueReadBuffer(queue, memory, true, 0, bytes, Pointer.to(values), 0, null, null);
      System.out.println(Arrays.toString(values));
    }

    CL.clReleaseCommandQueue(queue);
    CL.clReleaseContext(context);
  }
}
