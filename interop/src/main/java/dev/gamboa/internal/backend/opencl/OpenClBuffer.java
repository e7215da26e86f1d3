package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** A {@code cl_mem}. */
class OpenClBuffer implements BackendMemory.Divisible {
  private static final AtomicLong COUNT = new AtomicLong();

  final long address;
  private final MemorySegment handle;
  private final boolean owned;

  OpenClBuffer(MemorySegment handle, boolean owned) {
    this.address = handle.address();
    this.handle = handle;
    this.owned = owned;
    COUNT.incrementAndGet();
  }

  /** Returns how many have been made or borrowed so far. */
  static long count() {
    return COUNT.get();
  }

  @Override
  public final MemorySegment handle() {
    return handle;
  }

  @Override
  public MemorySegment host() {
    return MemorySegment.NULL;
  }

  @Override
  public boolean isZeroCopy() {
    return false;
  }

  @Override
  public final BackendMemory part(long offset, long length) {
    // A borrowed object may be a sub-buffer, and those cannot be nested.
    ObjectInfo info = ObjectInfo.ofMemory(handle);
    MemorySegment parent =
        owned ? MemorySegment.NULL : info.handle(OpenCl.CL_MEM_ASSOCIATED_MEMOBJECT());
    boolean nested = parent.address() != 0;
    long origin = nested ? offset + info.int64(OpenCl.CL_MEM_OFFSET()) : offset;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment region = arena.allocateFrom(JAVA_LONG, origin, length);
      int type = OpenCl.CL_BUFFER_CREATE_TYPE_REGION();
      return new OpenClBuffer(
          OpenClStatus.create(
              "clCreateSubBuffer",
              status ->
                  OpenCl.clCreateSubBuffer(nested ? parent : handle, 0, type, region, status)),
          true);
    }
  }

  @Override
  public void release() {
    if (owned) {
      OpenClStatus.check(OpenCl.clReleaseMemObject(handle), "clReleaseMemObject");
    }
  }
}
