package dev.gamboa.internal.pool;

import dev.gamboa.internal.order.Backlog;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shared memory for buffers that live in an arena, kept for reuse since pinning is slow. The host
 * may touch a block at once, so it is reused only when its work is done.
 */
public final class PinnedPool {
  private static final long LIMIT_BYTES = 64 << 20;

  /**
   * @param onDevice whether it was closed during the device's turn
   */
  private record Idle(BackendMemory memory, Backlog after, boolean onDevice) {}

  private final ContextPools pools;
  private final ContextState context;

  /** By capacity, the one closed longest ago first. */
  private final Map<Long, ArrayDeque<Idle>> idle = new HashMap<>();

  private long idleBytes;

  PinnedPool(ContextPools pools) {
    this.pools = pools;
    this.context = pools.context;
  }

  /** Returns memory of at least this size, of which that much is zeroed. */
  public BackendMemory take(long byteSize) {
    long rounded = SizeClasses.capacity(SizeClasses.of(byteSize));
    long capacity = rounded <= LIMIT_BYTES ? rounded : byteSize;
    Idle block = takeDone(capacity);
    if (block == null && pollOldest(capacity)) {
      block = takeDone(capacity);
    }
    if (block == null) {
      return pools.allocating(capacity, () -> context.backend.allocateShared(capacity));
    }
    if (block.onDevice) {
      returnToHost(block);
    }
    Segments.fill(block.memory.host(), 0, byteSize, (byte) 0);
    return block.memory;
  }

  private void returnToHost(Idle block) {
    Undo.ifFails(
        () ->
            context.run(
                () -> Daemons.runBlocking(((BackendMemory.Mapped) block.memory)::returnToHost)),
        () -> giveBack(block.memory, Backlog.NONE, true));
  }

  private synchronized @Nullable Idle takeDone(long capacity) {
    ArrayDeque<Idle> blocks = idle.get(capacity);
    if (blocks == null || blocks.isEmpty()) {
      return null;
    }
    Idle block =
        blocks.getLast().after.isDone()
            ? blocks.pollLast()
            : blocks.getFirst().after.isDone() ? blocks.pollFirst() : null;
    idleBytes -= block == null ? 0 : capacity;
    return block;
  }

  private boolean pollOldest(long capacity) {
    Idle oldest;
    synchronized (this) {
      ArrayDeque<Idle> blocks = idle.get(capacity);
      oldest = blocks == null ? null : blocks.peekFirst();
    }
    return oldest != null && !oldest.after.isOnLostDevice() && oldest.after.poll();
  }

  public void giveBack(BackendMemory memory, Backlog after, boolean onDevice) {
    if (!keep(new Idle(memory, after, onDevice))) {
      context.disposals.dispose(after, memory::release);
    }
  }

  private synchronized boolean keep(Idle block) {
    long capacity = block.memory.host().byteSize();
    if (idleBytes + capacity > LIMIT_BYTES) {
      return false;
    }
    idleBytes += capacity;
    return idle.computeIfAbsent(capacity, _ -> new ArrayDeque<>()).add(block);
  }

  /** Queues the release of every idle block. */
  void releaseAll() {
    List<Idle> all = new ArrayList<>();
    synchronized (this) {
      idle.values().forEach(all::addAll);
      idle.clear();
      idleBytes = 0;
    }
    all.forEach(block -> context.disposals.addFree(block.after, block.memory::release));
  }
}
