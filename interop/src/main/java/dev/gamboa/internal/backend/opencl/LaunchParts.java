package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.MemorySegment.NULL;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.internal.backend.common.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The objects that stand for the slices of the launch that is being queued. They are sub-buffers,
 * except where {@link Quirks#racesOnSubBuffers}. There a slice is mapped, which on a CPU copies
 * nothing, and the kernel gets a buffer of its own over those bytes.
 */
final class LaunchParts {
  /** PoCL finds a mapping by its address alone, so two launches must not have one open at once. */
  static final Object MAPPING = new Object();

  private record Mapping(MemorySegment whole, MemorySegment bytes) {}

  /** Whether slices are mapped. */
  final boolean maps;

  private final MemorySegment context;
  private final MemorySegment region = Scratch.newCell();
  private final Queue<Mapping> mappings = new ArrayDeque<>();
  private final long[] handles;
  private int count;

  LaunchParts(MemorySegment context, Quirks quirks, int parameterCount) {
    this.maps = quirks.racesOnSubBuffers();
    this.context = context;
    this.handles = new long[parameterCount];
  }

  /** Returns the handle of a new object for a slice. */
  long open(MemorySegment queue, OpenClBuffer whole, long offset, long length) {
    MemorySegment bytes = maps ? map(queue, whole, offset, length) : NULL;
    long handle =
        bytes.address() != 0
            ? bufferOver(bytes, length)
            : whole.newSubBuffer(offset, length, region);
    handles[count++] = handle;
    return handle;
  }

  private long bufferOver(MemorySegment bytes, long length) {
    long flags = OpenCl.CL_MEM_READ_WRITE() | OpenCl.CL_MEM_USE_HOST_PTR();
    return OpenClStatus.create(
            "clCreateBuffer",
            status -> OpenCl.clCreateBuffer(context, flags, length, bytes, status))
        .address();
  }

  /**
   * Does not wait. Returns NULL if it cannot be mapped, as when its owner has shut the host out.
   */
  private MemorySegment map(MemorySegment queue, OpenClBuffer whole, long offset, long length) {
    MemorySegment bytes =
        OpenCl.clEnqueueMapBuffer(
            queue,
            whole.handle(),
            OpenCl.CL_FALSE(),
            OpenCl.CL_MAP_READ(),
            offset,
            length,
            0,
            NULL,
            NULL,
            NULL);
    if (bytes.address() != 0) {
      mappings.add(new Mapping(whole.handle(), bytes));
    }
    return bytes;
  }

  /**
   * The driver keeps each object until its command has run, and an unmap keeps the whole until
   * then. The launch is queued, so this must not throw.
   */
  void close(MemorySegment queue) {
    while (count > 0) {
      MemorySegment handle = MemorySegment.ofAddress(handles[--count]);
      if (OpenCl.clReleaseMemObject(handle) != 0) {
        var _ = OpenCl.clReleaseMemObject(handle);
      }
    }
    while (!mappings.isEmpty()) {
      Mapping open = mappings.remove();
      var _ = OpenCl.clEnqueueUnmapMemObject(queue, open.whole, open.bytes, 0, NULL, NULL);
    }
  }
}
