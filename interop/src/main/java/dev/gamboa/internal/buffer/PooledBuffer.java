package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.pool.Block;
import dev.gamboa.internal.support.Debug;

/** One life of a pool block. It is the only allocation on the pool's fast path: keep it small. */
public final class PooledBuffer extends CoreBuffer {
  private final Block block;
  private final Allocator home;

  private PooledBuffer(Allocator home, Block block, long size) {
    super(home.pools, block.memory, block.offset, size, home.timeline, block.uses);
    this.block = block;
    this.home = home;
  }

  public static PooledBuffer allocate(Allocator allocator, long size) {
    return allocate(allocator, size, 0);
  }

  /** Takes some spare bytes too, which only {@link #beyond} reaches. */
  public static PooledBuffer allocate(Allocator allocator, long size, long spare) {
    return Debug.opened(new PooledBuffer(allocator, allocator.allocate(size + spare), size));
  }

  public CoreBuffer beyond(long bytes) {
    return new BufferSlice(this, size, bytes, false, false);
  }

  @Override
  void exported() {
    block.exported = true;
  }

  @Override
  Backlog earlierWork() {
    return Backlog.of(home.timeline, block.previousLifeEnd());
  }

  @Override
  protected void beforeFirstUse(Timeline timeline) {
    Waits.follow(timeline, home.timeline, block.previousLifeEnd());
  }

  @Override
  public void close() {
    Timeline[] users = markClosed();
    if (users == null) {
      return;
    }
    if (wasEverHeld()) {
      whenNotHeld(() -> release(users));
    } else {
      release(users);
    }
  }

  private void release(Timeline[] users) {
    // PoCL 7 may crash if a buffer gets a command while one of its sub-buffers is released.
    boolean retires = block.exported || hasParts();
    if (retires || users.length != 1 || users[0] != home.timeline || !home.keep(block)) {
      Backlog after = Backlog.behind(users);
      disposeParts(after);
      if (retires) {
        home.giveBackExported(block, after);
      } else {
        home.giveBack(block, after);
      }
    }
    context().release();
  }
}
