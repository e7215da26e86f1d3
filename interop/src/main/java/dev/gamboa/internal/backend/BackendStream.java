package dev.gamboa.internal.backend;

import dev.gamboa.device.ForeignRuntime;
import java.lang.foreign.MemorySegment;

/**
 * An in-order queue. The core calls it under the stream's lock, but for {@link #synchronize}, so an
 * implementation can reuse scratch memory. Operations allocate nothing on the heap.
 */
public interface BackendStream {
  MemorySegment handle();

  /** Returns whether {@link #handle} is a stream of that runtime, which the device offers. */
  default boolean offers(ForeignRuntime runtime) {
    return true;
  }

  /** Returns whether {@link #waitFor} takes the events of another stream. */
  boolean canFollow(BackendStream other);

  /** Returns whether this stream copies the memory of other contexts that its own reaches. */
  default boolean copiesAcrossContexts() {
    return true;
  }

  /** Tells whether a copy between these, in either direction, returns only when it is done. */
  default HostWait waitToCopy(BackendMemory one, BackendMemory other) {
    return HostWait.NEVER;
  }

  default HostWait waitToFill(BackendMemory target) {
    return HostWait.NEVER;
  }

  /** Queues a copy between memory of any contexts that this one {@code reaches}. */
  void copy(
      BackendMemory source, long sourceOffset, BackendMemory target, long targetOffset, long bytes);

  /**
   * Queues a copy of rows of {@code width} bytes between two allocations of this context.
   *
   * @return false, having queued nothing, if the driver cannot do it in one operation
   */
  default boolean copyRows(Rows source, Rows target, long width, long rows) {
    return false;
  }

  /** Queues a copy from the start of staging memory. */
  default void upload(BackendMemory staging, BackendMemory target, long targetOffset, long bytes) {
    copy(staging, 0, target, targetOffset, bytes);
  }

  /** Queues a copy to the start of staging memory. */
  default void download(
      BackendMemory source, long sourceOffset, BackendMemory staging, long bytes) {
    copy(source, sourceOffset, staging, 0, bytes);
  }

  /**
   * Copies from the start of a segment, and waits until it has landed. Only where the traits say
   * so.
   */
  default void write(MemorySegment source, BackendMemory target, long targetOffset, long bytes) {
    throw new UnsupportedOperationException("write");
  }

  /** Copies to the start of a segment and waits for it. Only where the traits say so. */
  default void read(BackendMemory source, long sourceOffset, MemorySegment target, long bytes) {
    throw new UnsupportedOperationException("read");
  }

  /**
   * Waits for the stream, then gives the host the address of a range until {@link #unmap}. Only
   * where the traits say that the device's memory is the host's.
   *
   * @param forWriting whether the host will write all of it, rather than read it
   */
  default long map(BackendMemory memory, long offset, long bytes, boolean forWriting) {
    throw new UnsupportedOperationException("map");
  }

  /** Queues the end of a {@link #map}. */
  default void unmap(BackendMemory memory, long address) {}

  void fill(BackendMemory target, long offset, long bytes, byte value);

  /** Queues a kernel. The call's contents may change as soon as this returns. */
  void launch(BackendKernel kernel, KernelCall call);

  /** Queues the handover of shared memory that the host has. Only where it is mapped. */
  default void takeFromHost(BackendMemory memory) {
    throw new UnsupportedOperationException("takeFromHost");
  }

  /** Orders this stream after the latest {@link #takeFromHost} of that memory on another. */
  default void followHandover(BackendMemory memory) {
    throw new UnsupportedOperationException("followHandover");
  }

  /** Creates an event for {@link #record}, with times if this is a timing stream. */
  BackendEvent newEvent();

  /** Sets a new or completed event to the work queued so far, and has the driver start on that. */
  void record(BackendEvent event);

  void waitFor(BackendEvent event);

  /** Waits for the work queued so far. Called with no lock, from any thread. */
  void synchronize();

  /** Returns whether native code is capturing this stream into a graph. */
  default boolean isCapturing() {
    return false;
  }

  /** Returns whether events from before a capture can be queried and waited for during it. */
  default boolean keepsEventsDuringCapture() {
    return true;
  }

  /** Returns whether other threads can use an event while one is in its {@code await}. */
  default boolean canBlockOnEvents() {
    return true;
  }

  void release();
}
