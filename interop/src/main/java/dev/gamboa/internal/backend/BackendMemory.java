package dev.gamboa.internal.backend;

import java.lang.foreign.MemorySegment;

/** One allocation. */
public interface BackendMemory {
  enum Place {
    DEVICE,
    MANAGED,
    /** Host memory that the driver has locked in place. */
    PINNED,
    /** Host memory that the driver knows nothing of. */
    PAGEABLE
  }

  /** Returns the device pointer or memory object. */
  MemorySegment handle();

  /** Returns the host's view of shared, managed, registered or staging memory. */
  MemorySegment host();

  /** Returns whether the device uses the host's very bytes. */
  boolean isZeroCopy();

  /** Returns where the bytes are. Only CUDA and HIP, whose copies depend on that, tell. */
  default Place place() {
    return Place.DEVICE;
  }

  /** Makes an object for part of this one. Only where handles are not pointers. */
  default BackendMemory part(long offset, long length) {
    throw new UnsupportedOperationException("part");
  }

  /** Gives shared memory that no work uses back to the host. Only where it is mapped. */
  default void returnToHost() {
    throw new UnsupportedOperationException("returnToHost");
  }

  void release();
}
