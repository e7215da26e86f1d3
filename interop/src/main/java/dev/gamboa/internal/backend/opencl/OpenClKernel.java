package dev.gamboa.internal.backend.opencl;

import static dev.gamboa.internal.backend.opencl.OpenClStatus.check;
import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.backend.BackendKernel;
import dev.gamboa.internal.backend.KernelCall;
import dev.gamboa.internal.backend.KernelFacts;
import dev.gamboa.internal.backend.Parameter;
import dev.gamboa.internal.backend.Parameter.Kind;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** A {@code cl_kernel}. */
final class OpenClKernel implements BackendKernel {
  private final MemorySegment kernel;
  private final KernelFacts facts;
  private final int parameterCount;

  /** Arguments are state of the kernel, so setting them and queueing it must be one step. */
  private final ReentrantLock lock = new ReentrantLock();

  OpenClKernel(MemorySegment kernel, MemorySegment device) {
    this.kernel = kernel;
    ObjectInfo info =
        new ObjectInfo(
            "clGetKernelInfo", (n, s, v, o) -> OpenCl.clGetKernelInfo(kernel, n, s, v, o));
    List<Parameter> parameters = new ArrayList<>();
    this.parameterCount = info.int32(OpenCl.CL_KERNEL_NUM_ARGS());
    for (int i = 0; i < parameterCount; i++) {
      parameters.add(parameter(kernel, i));
    }
    ObjectInfo group =
        new ObjectInfo(
            "clGetKernelWorkGroupInfo",
            (n, s, v, o) -> OpenCl.clGetKernelWorkGroupInfo(kernel, device, n, s, v, o));
    long[] required = group.int64s(OpenCl.CL_KERNEL_COMPILE_WORK_GROUP_SIZE());
    this.facts =
        new KernelFacts(
            parameters,
            OpenClDevice.saturated(group.int64(OpenCl.CL_KERNEL_WORK_GROUP_SIZE())),
            required[0] == 0
                ? List.of()
                : List.of((int) required[0], (int) required[1], (int) required[2]),
            group.int64(OpenCl.CL_KERNEL_LOCAL_MEM_SIZE()));
  }

  private static Parameter parameter(MemorySegment kernel, int index) {
    ObjectInfo info =
        new ObjectInfo(
            "clGetKernelArgInfo",
            (n, s, v, o) -> OpenCl.clGetKernelArgInfo(kernel, index, n, s, v, o));
    int space;
    try {
      space = info.int32(OpenCl.CL_KERNEL_ARG_ADDRESS_QUALIFIER());
    } catch (DeviceException e) {
      if (e.status() == OpenCl.CL_KERNEL_ARG_INFO_NOT_AVAILABLE()) {
        return new Parameter(Kind.UNKNOWN, 0, "of unknown type");
      }
      throw e;
    }
    String type = info.text(OpenCl.CL_KERNEL_ARG_TYPE_NAME());
    String declaration = type + " " + info.text(OpenCl.CL_KERNEL_ARG_NAME());
    long qualifiers = info.int64(OpenCl.CL_KERNEL_ARG_TYPE_QUALIFIER());
    if (type.equals("sampler_t")
        || type.equals("queue_t")
        || info.int32(OpenCl.CL_KERNEL_ARG_ACCESS_QUALIFIER())
            != OpenCl.CL_KERNEL_ARG_ACCESS_NONE()) {
      return new Parameter(Kind.UNSUPPORTED, 0, declaration);
    } else if (space == OpenCl.CL_KERNEL_ARG_ADDRESS_LOCAL()) {
      return new Parameter(Kind.LOCAL, 0, "__local " + declaration);
    } else if (space == OpenCl.CL_KERNEL_ARG_ADDRESS_PRIVATE()) {
      return Parameter.ofOpenClValue(type, declaration);
    }
    boolean constant =
        space == OpenCl.CL_KERNEL_ARG_ADDRESS_CONSTANT()
            || (qualifiers & OpenCl.CL_KERNEL_ARG_TYPE_CONST()) != 0;
    return new Parameter(
        constant ? Kind.CONST_POINTER : Kind.WRITABLE_POINTER, Long.BYTES, declaration);
  }

  @Override
  public KernelFacts facts() {
    return facts;
  }

  void enqueue(
      MemorySegment queue, KernelCall call, MemorySegment globalSize, MemorySegment localSize) {
    lock.lock();
    try {
      for (int i = 0; i < parameterCount; i++) {
        check(
            call.isLocal(i)
                ? OpenCl.clSetKernelArg(kernel, i, call.sharedMemoryBytes(), NULL)
                : OpenCl.clSetKernelArg(kernel, i, call.size(i), call.value(i)),
            "clSetKernelArg");
      }
      check(
          OpenCl.clEnqueueNDRangeKernel(
              queue, kernel, call.dimensions(), NULL, globalSize, localSize, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    } finally {
      lock.unlock();
    }
  }
}
