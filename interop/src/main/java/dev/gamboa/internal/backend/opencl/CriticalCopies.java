package dev.gamboa.internal.backend.opencl;

import dev.gamboa.bindings.opencl.OpenCl;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Blocking reads and writes linked as critical calls, the only kind that takes heap segments. */
final class CriticalCopies {
  private static final MethodHandle WRITE = link(OpenCl.clEnqueueWriteBuffer$address());
  private static final MethodHandle READ = link(OpenCl.clEnqueueReadBuffer$address());

  private CriticalCopies() {}

  private static MethodHandle link(MemorySegment function) {
    return Linker.nativeLinker()
        .downcallHandle(
            function, OpenCl.clEnqueueWriteBuffer$descriptor(), Linker.Option.critical(true));
  }

  static int write(
      MemorySegment queue, MemorySegment buffer, long offset, long bytes, MemorySegment source) {
    try {
      return (int)
          WRITE.invokeExact(
              queue,
              buffer,
              OpenCl.CL_TRUE(),
              offset,
              bytes,
              source,
              0,
              MemorySegment.NULL,
              MemorySegment.NULL);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }

  static int read(
      MemorySegment queue, MemorySegment buffer, long offset, long bytes, MemorySegment target) {
    try {
      return (int)
          READ.invokeExact(
              queue,
              buffer,
              OpenCl.CL_TRUE(),
              offset,
              bytes,
              target,
              0,
              MemorySegment.NULL,
              MemorySegment.NULL);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
  }
}
