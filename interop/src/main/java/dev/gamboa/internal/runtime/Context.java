package dev.gamboa.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.internal.buffer.SharedMemory;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendContext;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Everything that the library keeps for one device in one open context. */
final class Context implements ContextState.Owner {
  final ContextState state;
  final ContextPools pools;
  final SharedMemory shared;
  private final Runnable makeRoom;
  private final @Nullable Runnable forget;

  /**
   * @param forget for a foreign context, what to do when it goes back to its owner
   */
  Context(
      Device device,
      BackendContext backend,
      Executor freeing,
      Runnable makeRoom,
      @Nullable Runnable forget) {
    this.makeRoom = makeRoom;
    this.state = new ContextState(device, backend, forget != null, freeing, this);
    this.pools = new ContextPools(state);
    this.shared = new SharedMemory(pools);
    this.forget = forget;
  }

  @Override
  public void afterWait() {
    shared.returnToHost();
    pools.device.shrinkIfIdle();
  }

  @Override
  public void makeRoom() {
    makeRoom.run();
  }

  /** Gives the driver this context's idle memory, unless that has gone back to its owner. */
  void trim(boolean byUser) {
    if (state.tryRetain()) {
      try {
        pools.trim(byUser);
      } finally {
        state.release();
      }
    }
  }

  @Override
  public void giveBack() {
    requireNonNull(forget).run();
    pools.trim(false);
  }
}
