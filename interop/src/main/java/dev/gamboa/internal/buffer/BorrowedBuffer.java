package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendMemory;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Memory that someone else owns. */
public final class BorrowedBuffer extends CoreBuffer {
  private final WaitingClose closing = new WaitingClose();

  private final @Nullable Runnable release;

  /** The stream that it was borrowed on, where its owner's work may run up to a position. */
  private final Timeline home;

  private final long ready;

  private BorrowedBuffer(
      ContextPools pools,
      Timeline home,
      BackendMemory memory,
      long size,
      @Nullable Runnable release) {
    super(pools, memory, 0, size, null, pools.lendTo(home, memory));
    this.release = release;
    this.home = home;
    this.ready = home.mark();
  }

  public static BorrowedBuffer create(
      ContextPools pools,
      Timeline home,
      MemorySegment handle,
      long size,
      @Nullable Runnable release) {
    ContextState context = pools.context;
    return context.create(
        () -> new BorrowedBuffer(pools, home, wrap(context, handle, size), size, release));
  }

  static BackendMemory wrap(ContextState context, MemorySegment handle, long size) {
    Validate.isTrue(handle.isNative(), "A memory handle cannot be a heap segment");
    Validate.isTrue(size >= 0, "A size cannot be negative: %d", size);
    Validate.isTrue(handle.address() != 0 || size == 0, "A NULL handle cannot have %d bytes", size);
    MemorySegment bare = MemorySegment.ofAddress(handle.address());
    return context.call(() -> context.backend.borrow(bare, size));
  }

  @Override
  Backlog earlierWork() {
    return Backlog.of(home, ready);
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    Ordering.follow(timeline, home, ready);
  }

  @Override
  public void close() {
    if (release != null) {
      // Work from before the capture cannot be waited for, and the owner may free at once.
      refuseIfCaptured("give back memory that it uses");
    }
    if (closing.close(this, () -> {}) && release != null) {
      release.run();
    }
  }
}
