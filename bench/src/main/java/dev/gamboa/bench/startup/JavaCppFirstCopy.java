package dev.gamboa.bench.startup;

import static dev.gamboa.bench.binding.Status.check;
import static org.bytedeco.opencl.global.OpenCL.CL_DEVICE_TYPE_ALL;
import static org.bytedeco.opencl.global.OpenCL.CL_MEM_READ_WRITE;
import static org.bytedeco.opencl.global.OpenCL.CL_TRUE;
import static org.bytedeco.opencl.global.OpenCL.clCreateBuffer;
import static org.bytedeco.opencl.global.OpenCL.clCreateContext;
import static org.bytedeco.opencl.global.OpenCL.clEnqueueWriteBuffer;
import static org.bytedeco.opencl.global.OpenCL.clFinish;
import static org.bytedeco.opencl.global.OpenCL.clGetDeviceIDs;
import static org.bytedeco.opencl.global.OpenCL.clGetPlatformIDs;

import java.util.Arrays;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.opencl._cl_command_queue;
import org.bytedeco.opencl._cl_context;
import org.bytedeco.opencl._cl_device_id;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl._cl_mem;
import org.bytedeco.opencl._cl_platform_id;
import org.bytedeco.opencl.global.OpenCL;

/** Prints the nanoseconds from {@code main} to the first finished copy, with JavaCPP's OpenCL. */
final class JavaCppFirstCopy {
  private JavaCppFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    int platformIndex = Integer.parseInt(args[0]);
    int deviceIndex = Integer.parseInt(args[1]);
    int[] status = new int[1];
    PointerPointer<_cl_platform_id> platforms = new PointerPointer<>(platformIndex + 1L);
    check(clGetPlatformIDs(platformIndex + 1, platforms, (int[]) null));
    _cl_platform_id platform = new _cl_platform_id(platforms.get(platformIndex));
    PointerPointer<_cl_device_id> devices = new PointerPointer<>(deviceIndex + 1L);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, deviceIndex + 1, devices, (int[]) null));
    _cl_device_id device = new _cl_device_id(devices.get(deviceIndex));
    _cl_context context =
        clCreateContext(null, 1, devices.position(deviceIndex), null, null, status);
    check(status[0]);
    @SuppressWarnings("deprecation") // Its successor needs OpenCL 2.0.
    _cl_command_queue queue = OpenCL.clCreateCommandQueue(context, device, 0, status);
    check(status[0]);
    _cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, data.length, null, status);
    check(status[0]);
    try (BytePointer host = new BytePointer(data)) {
      check(
          clEnqueueWriteBuffer(
              queue, buffer, CL_TRUE, 0, data.length, host, 0, (_cl_event) null, null));
      check(clFinish(queue));
    }
    System.out.println(System.nanoTime() - start);
  }
}
