package dev.gamboa.internal.spi;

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

  /** Memory whose handle is not a pointer, so that no offset can be added to it. */
  interface Divisible extends BackendMemory {
    /** Makes an object for part of this one. */
    BackendMemory part(long offset, long length);
  }

  /** Shared memory that has to be handed between host and device. */
  interface Mapped extends BackendMemory {
    /** Gives it back to the host, when no work uses it. */
    void returnToHost();
  }

  /** Returns the device pointer or memory object. */
  MemorySegment handle();

  /** Returns a number for byte 0, such that a byte has the same one under any handle. */
  default long origin() {
    return handle().address();
  }

  /** Returns the host's view of shared, managed, registered or staging memory. */
  MemorySegment host();

  /** Returns whether the device uses the host's very bytes. */
  boolean isZeroCopy();

  /** Returns where the bytes are. Only CUDA and HIP, whose copies depend on that, tell. */
  default Place place() {
    return Place.DEVICE;
  }

  void release();
}
