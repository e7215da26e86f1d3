package dev.gamboa.internal.spi;

import dev.gamboa.device.ForeignRuntime;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An in-order queue. The core calls it under the timeline's lock, except where a method says
 * otherwise, so an implementation can reuse scratch memory. Operations allocate nothing on the
 * heap.
 *
 * <p>A stream implements those of the nested interfaces that its runtime has.
 */
public interface BackendStream {
  /**
   * How a runtime's streams behave.
   *
   * @param runtimes those that {@link #handle} is a stream of, if the device offers them
   * @param copiesAcrossContexts it copies the memory of other contexts that its own reaches
   * @param canBlockOnEvents other threads can use an event while one is in its {@code await}
   */
  record Traits(
      Set<ForeignRuntime> runtimes, boolean copiesAcrossContexts, boolean canBlockOnEvents) {}

  /** A stream that can download with one wait and no event. That needs no lock. */
  interface Blocking extends BackendStream {
    /**
     * Returns when the bytes have landed, which must be in staging memory unless this is direct.
     */
    void read(BackendMemory source, long sourceOffset, MemorySegment target, long bytes);
  }

  /** One that copies any native segment as fast as staging would. None of this needs the lock. */
  interface Direct extends Blocking {
    /** Returns when the bytes have landed. */
    void write(MemorySegment source, BackendMemory target, long targetOffset, long bytes);

    /**
     * Waits for the stream, then gives the host the address of a range until {@link #unmap}. Only
     * where the device's memory is the host's.
     *
     * @param forWriting whether the host will write all of it, rather than read it
     */
    long map(BackendMemory memory, long offset, long bytes, boolean forWriting);

    /** Ends a {@link #map}, and waits for that. */
    void unmap(BackendMemory memory, long address);
  }

  /** A stream whose shared memory is {@link BackendMemory.Mapped}. */
  interface Mapping extends BackendStream {
    /** Queues the handover of shared memory that the host has. */
    void takeFromHost(BackendMemory memory);

    /** Orders this stream after the latest {@link #takeFromHost} of that memory on another. */
    void followHandover(BackendMemory memory);
  }

  /** A stream that native code can capture into a graph. */
  interface Capturable extends BackendStream {
    /** Called by one thread at a time, which need not have the timeline's lock. */
    boolean isCapturing();

    /** Returns whether events from before a capture can be queried and waited for during it. */
    boolean keepsEventsDuringCapture();
  }

  /** A stream that can run groups together: all of a grid's, or those of a cluster. */
  interface Joint extends BackendStream {
    /** Does what {@link #launch} does, for a call that asks for what the device's facts allow. */
    void launchJointly(BackendKernel kernel, KernelCall call);
  }

  Traits traits();

  MemorySegment handle();

  /** Returns the one platform thread that may touch the stream, if there is one. */
  default @Nullable Thread owner() {
    return null;
  }

  /**
   * Returns what is equal for two adoptions of one stream in one context, and for no others while
   * the earlier has work; null if that cannot be told, or the stream is being captured.
   */
  default @Nullable Object identity() {
    return null;
  }

  /** Returns whether its events and {@link #release} work once its owner has destroyed it. */
  default boolean canDetach() {
    return true;
  }

  /** Returns whether {@link #waitFor} takes the events of another stream. Needs no lock. */
  boolean canFollow(BackendStream other);

  /** Tells whether a copy between these, either way, returns only when done, and so has no lock. */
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

  /** Queues a copy from the host's view of staging memory, or of shared memory that it has. */
  default void upload(
      BackendMemory host, long hostOffset, BackendMemory target, long targetOffset, long bytes) {
    copy(host, hostOffset, target, targetOffset, bytes);
  }

  /** Queues a copy to such a view. */
  default void download(
      BackendMemory source, long sourceOffset, BackendMemory host, long hostOffset, long bytes) {
    copy(source, sourceOffset, host, hostOffset, bytes);
  }

  void fill(BackendMemory target, long offset, long bytes, byte value);

  /** Queues a fill of a range that is aligned to 4 bytes at both ends. */
  void fillInts(BackendMemory target, long offset, long bytes, int value);

  /** Queues a kernel. The call's contents may change as soon as this returns. */
  void launch(BackendKernel kernel, KernelCall call);

  /** Creates an event for {@link #record}, with times if this is a timing stream. Needs no lock. */
  BackendEvent newEvent();

  /**
   * Sets a new or completed event to the work queued so far, and has the driver start on that.
   * Needs no lock.
   */
  void record(BackendEvent event);

  void waitFor(BackendEvent event);

  /** Queues a wait for an event or signal that someone else owns. */
  void waitForForeign(MemorySegment event);

  /** Creates an event that is complete. It needs no lock, and works after {@link #release}. */
  default BackendEvent newCompleteEvent() {
    return newEvent();
  }

  /** Waits for the work queued so far. Called with no lock, from any thread. */
  void synchronize();

  void release();
}
