package dev.gamboa.internal.spi;

import java.lang.foreign.MemorySegment;

/** Stands in for read-only pages, such as a mapped file's, that the driver cannot pin. */
record PinnedCopy(BackendMemory copy) implements BackendMemory {
  @Override
  public MemorySegment handle() {
    return copy.handle();
  }

  @Override
  public MemorySegment host() {
    return copy.host();
  }

  @Override
  public boolean isZeroCopy() {
    return false;
  }

  @Override
  public Place place() {
    return copy.place();
  }

  @Override
  public void release() {
    copy.release();
  }
}
