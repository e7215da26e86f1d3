package dev.gamboa.internal.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** A {@code cl_mem}. */
class OpenClBuffer implements BackendMemory.Divisible {
  private static final AtomicLong COUNT = new AtomicLong();

  /** No object is larger than 512 GiB, and two live ones all but never share the bits above. */
  private static final int OFFSET_BITS = 39;

  private final MemorySegment handle;
  private final boolean owned;

  /** The object that this is a sub-buffer of, or itself, since those cannot be nested. */
  private final MemorySegment whole;

  private final long offsetInWhole;

  OpenClBuffer(MemorySegment handle, boolean owned) {
    this(handle, owned, handle, 0);
  }

  OpenClBuffer(MemorySegment handle, boolean owned, MemorySegment whole, long offsetInWhole) {
    this.handle = handle;
    this.owned = owned;
    this.whole = whole;
    this.offsetInWhole = offsetInWhole;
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

  /** Two objects that get the same numbers by chance only wait for each other with no need. */
  @Override
  public final long origin() {
    return ((whole.address() >> 4 << (OFFSET_BITS + 1)) >>> 1) + offsetInWhole;
  }

  @Override
  public final BackendMemory part(long offset, long length) {
    return new OpenClBuffer(
        MemorySegment.ofAddress(newSubBuffer(offset, length, Scratch.newCell())), true);
  }

  /** Returns the handle of a new object for part of this one. */
  final long newSubBuffer(long offset, long length, MemorySegment region) {
    region.setAtIndex(JAVA_LONG, 0, offsetInWhole + offset);
    region.setAtIndex(JAVA_LONG, 1, length);
    MemorySegment status = Scratch.ofThread();
    int type = OpenCl.CL_BUFFER_CREATE_TYPE_REGION();
    long part = OpenCl.clCreateSubBuffer(whole, 0, type, region, status).address();
    OpenClStatus.check(status.get(JAVA_INT, 0), "clCreateSubBuffer");
    return part;
  }

  @Override
  public void release() {
    if (owned) {
      OpenClStatus.check(OpenCl.clReleaseMemObject(handle), "clReleaseMemObject");
    }
  }
}
