package dev.gamboa.internal.backend.opencl;

import static dev.gamboa.internal.backend.opencl.OpenClStatus.check;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.KernelFacts;
import dev.gamboa.internal.spi.Parameter;
import dev.gamboa.internal.spi.Parameter.Kind;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A {@code cl_kernel}. */
final class OpenClKernel implements BackendKernel {
  private final MemorySegment kernel;
  private final KernelFacts facts;
  private final int parameterCount;

  /** The values of up to 8 bytes that the kernel holds, and their sizes; 0 where not known. */
  private final long[] heldBits;

  private final int[] heldSizes;
  private long heldSinceBuffer;

  private final LaunchParts parts;
  private final MemorySegment cell = Scratch.newCell();

  /** Native code has the handle, and may have set other arguments. */
  private boolean lent;

  OpenClKernel(MemorySegment kernel, MemorySegment context, MemorySegment device, Quirks quirks) {
    this.kernel = kernel;
    ObjectInfo info =
        new ObjectInfo(
            "clGetKernelInfo", (n, s, v, o) -> OpenCl.clGetKernelInfo(kernel, n, s, v, o));
    List<Parameter> parameters = new ArrayList<>();
    this.parameterCount = info.int32(OpenCl.CL_KERNEL_NUM_ARGS());
    this.heldBits = new long[parameterCount];
    this.parts = new LaunchParts(context, quirks, parameterCount);
    this.heldSizes = new int[parameterCount];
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
    String name = info.text(OpenCl.CL_KERNEL_ARG_NAME());
    String declaration = type + " " + name;
    long qualifiers = info.int64(OpenCl.CL_KERNEL_ARG_TYPE_QUALIFIER());
    if (type.equals("sampler_t")
        || type.equals("queue_t")
        || info.int32(OpenCl.CL_KERNEL_ARG_ACCESS_QUALIFIER())
            != OpenCl.CL_KERNEL_ARG_ACCESS_NONE()) {
      return new Parameter(Kind.UNSUPPORTED, 0, declaration);
    } else if (space == OpenCl.CL_KERNEL_ARG_ADDRESS_LOCAL()) {
      return new Parameter(Kind.LOCAL, 0, "__local " + declaration);
    }
    Parameter builtIn = Parameter.ofBuiltIn(type.replaceFirst(" ?\\*$", ""));
    if (space == OpenCl.CL_KERNEL_ARG_ADDRESS_PRIVATE()) {
      return builtIn == null
          ? new Parameter(Kind.VALUE, 0, declaration, null, name)
          : builtIn.declaredAs(declaration, name);
    }
    boolean constant =
        space == OpenCl.CL_KERNEL_ARG_ADDRESS_CONSTANT()
            || (qualifiers & OpenCl.CL_KERNEL_ARG_TYPE_CONST()) != 0;
    return new Parameter(
        constant ? Kind.CONST_POINTER : Kind.WRITABLE_POINTER,
        Long.BYTES,
        declaration,
        builtIn == null ? null : builtIn.element(),
        name);
  }

  @Override
  public KernelFacts facts() {
    return facts;
  }

  @Override
  public synchronized MemorySegment handle() {
    lent = true;
    return kernel;
  }

  /**
   * Arguments are state of the kernel, so setting them and queueing it must be one step. Returns
   * the status of the queueing.
   */
  synchronized int enqueue(
      MemorySegment queue,
      KernelCall call,
      MemorySegment globalSize,
      MemorySegment localSize,
      MemorySegment event) {
    for (int i = 0; parts.maps && i < parameterCount; i++) {
      if (call.wholeOf(i) != null) {
        synchronized (LaunchParts.MAPPING) {
          return setAndEnqueue(queue, call, globalSize, localSize, event);
        }
      }
    }
    return setAndEnqueue(queue, call, globalSize, localSize, event);
  }

  private int setAndEnqueue(
      MemorySegment queue,
      KernelCall call,
      MemorySegment globalSize,
      MemorySegment localSize,
      MemorySegment event) {
    // A new buffer may have the handle of a released one, of which the driver keeps details.
    long latestBuffer = OpenClBuffer.count();
    if (lent || heldSinceBuffer != latestBuffer) {
      Arrays.fill(heldSizes, 0);
      heldSinceBuffer = latestBuffer;
    }
    try {
      for (int i = 0; i < parameterCount; i++) {
        if (call.wholeOf(i) instanceof OpenClBuffer whole) {
          setPart(i, parts.open(queue, whole, call.bits(i), call.partBytes(i)));
        } else if (heldSizes[i] == 0
            || heldSizes[i] != call.size(i)
            || heldBits[i] != call.bits(i)) {
          set(i, call);
        }
      }
      return OpenCl.clEnqueueNDRangeKernel(
          queue, kernel, call.dimensions(), NULL, globalSize, localSize, 0, NULL, event);
    } finally {
      parts.close(queue);
    }
  }

  private void setPart(int index, long part) {
    heldSizes[index] = 0;
    cell.set(JAVA_LONG, 0, part);
    check(OpenCl.clSetKernelArg(kernel, index, Long.BYTES, cell), "clSetKernelArg");
  }

  private void set(int index, KernelCall call) {
    heldSizes[index] = 0;
    check(
        call.isLocal(index)
            ? OpenCl.clSetKernelArg(kernel, index, call.localBytes(index), NULL)
            : OpenCl.clSetKernelArg(kernel, index, call.size(index), call.value(index)),
        "clSetKernelArg");
    if (call.size(index) <= Long.BYTES) {
      heldBits[index] = call.bits(index);
      heldSizes[index] = call.size(index);
    }
  }
}
