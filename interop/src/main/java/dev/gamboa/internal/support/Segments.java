package dev.gamboa.internal.support;

import java.lang.foreign.MemorySegment;

/** Bulk operations on host memory, in pieces small enough not to hold up a safepoint. */
public final class Segments {
  /** The most that is copied between two chances for the JVM to stop this thread. */
  private static final long SAFEPOINT_BYTES = 1 << 20;

  /** The whole address space, for reaching an address without making a segment for it. */
  public static final MemorySegment ALL_MEMORY = at(0, Long.MAX_VALUE);

  private Segments() {}

  /** Never started: it only serves to ask whether a segment is confined. */
  private static final class Stranger {
    static final Thread THREAD =
        Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});
  }

  public static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(Stranger.THREAD);
  }

  public static void copy(
      MemorySegment source,
      long sourceOffset,
      MemorySegment target,
      long targetOffset,
      long bytes) {
    for (long done = 0; done < bytes; done += SAFEPOINT_BYTES) {
      long length = Math.min(SAFEPOINT_BYTES, bytes - done);
      MemorySegment.copy(source, sourceOffset + done, target, targetOffset + done, length);
      if (source.isMapped() || target.isMapped()) {
        throwIfFaulted();
      }
    }
  }

  /**
   * A copy that meets a file which has shrunk returns normally, and the JVM throws its {@link
   * InternalError} when the thread next leaves native code. This makes that happen now.
   */
  public static void throwIfFaulted() {
    var _ = Thread.holdsLock(Segments.class);
  }

  public static void fill(MemorySegment target, long offset, long bytes, byte value) {
    for (long done = 0; done < bytes; done += SAFEPOINT_BYTES) {
      target.asSlice(offset + done, Math.min(SAFEPOINT_BYTES, bytes - done)).fill(value);
    }
  }

  /** Returns a segment of global scope at an address. */
  public static MemorySegment at(long address, long byteSize) {
    return MemorySegment.ofAddress(address).reinterpret(byteSize);
  }
}
