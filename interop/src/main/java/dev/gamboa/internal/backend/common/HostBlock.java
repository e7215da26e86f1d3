package dev.gamboa.internal.backend.common;

import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Zeroed, page-aligned host memory, which OpenCL drivers need in order to use it in place. */
public record HostBlock(Arena arena, MemorySegment segment) {
  public static final int PAGE_BYTES = 4096;

  @SuppressWarnings("MustBeClosedChecker") // The block owns the arena.
  public static HostBlock allocate(@Nullable ForeignRuntime runtime, long byteSize) {
    Arena arena = Arena.ofShared();
    try {
      long address = arena.allocate(byteSize, PAGE_BYTES).address();
      return new HostBlock(arena, Segments.at(address, byteSize));
    } catch (OutOfMemoryError e) {
      arena.close();
      throw new DeviceOutOfMemoryException(
          runtime, "The host has no room for " + byteSize + " bytes");
    }
  }

  public void release() {
    arena.close();
  }
}
