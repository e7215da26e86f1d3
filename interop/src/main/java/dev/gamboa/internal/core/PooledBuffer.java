package dev.gamboa.internal.core;

/** One life of a pool block. It is the only allocation on the pool's fast path: keep it small. */
final class PooledBuffer extends CoreBuffer {
  private final Block block;
  private final CoreStream home;

  /** Where the block's previous life ends on the home stream. */
  private final long birth;

  PooledBuffer(CoreStream home, Block block, long size, long birth) {
    super(home.context, block.memory, block.offset, size, home.timeline.alone);
    this.block = block;
    this.home = home;
    this.birth = birth;
  }

  @Override
  void beforeFirstUse(CoreStream stream) {
    stream.follow(home.timeline, birth);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // The shared array marks the fast path.
  public void close() {
    Timeline[] users = seal();
    if (users == null) {
      return;
    }
    if (users != home.timeline.alone || hasParts() || !context.pool.cacheOn(home, block)) {
      Backlog after = Backlog.behind(users);
      disposeParts(after);
      context.pool.giveBack(block, after);
    }
    context.release();
  }
}
