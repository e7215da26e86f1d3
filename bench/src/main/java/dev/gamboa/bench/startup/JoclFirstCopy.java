package dev.gamboa.bench.startup;

import static dev.gamboa.bench.binding.Status.check;
import static org.jocl.CL.CL_DEVICE_TYPE_ALL;
import static org.jocl.CL.CL_MEM_READ_WRITE;
import static org.jocl.CL.clCreateBuffer;
import static org.jocl.CL.clCreateContext;
import static org.jocl.CL.clEnqueueWriteBuffer;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clGetDeviceIDs;
import static org.jocl.CL.clGetPlatformIDs;

import java.util.Arrays;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jocl.cl_platform_id;

/** Prints the nanoseconds from {@code main} to the first finished copy, with JOCL. */
final class JoclFirstCopy {
  private JoclFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    int platformIndex = Integer.parseInt(args[0]);
    int deviceIndex = Integer.parseInt(args[1]);
    int[] status = new int[1];
    cl_platform_id[] platforms = new cl_platform_id[platformIndex + 1];
    check(clGetPlatformIDs(platforms.length, platforms, null));
    cl_device_id[] devices = new cl_device_id[deviceIndex + 1];
    check(
        clGetDeviceIDs(
            platforms[platformIndex], CL_DEVICE_TYPE_ALL, devices.length, devices, null));
    cl_device_id device = devices[deviceIndex];
    cl_context context = clCreateContext(null, 1, new cl_device_id[] {device}, null, null, status);
    check(status[0]);
    @SuppressWarnings("deprecation") // Its successor needs OpenCL 2.0.
    cl_command_queue queue = CL.clCreateCommandQueue(context, device, 0, status);
    check(status[0]);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, data.length, null, status);
    check(status[0]);
    check(
        clEnqueueWriteBuffer(queue, buffer, true, 0, data.length, Pointer.to(data), 0, null, null));
    check(clFinish(queue));
    System.out.println(System.nanoTime() - start);
  }
}
