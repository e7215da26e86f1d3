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
  private final @Nullable Runnable forget;

  /**
   * @param forget for a foreign context, what to do when it goes back to its owner
   */
  Context(Device device, BackendContext backend, Executor freeing, @Nullable Runnable forget) {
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
  public void giveBack() {
    requireNonNull(forget).run();
    pools.releaseIdle();
  }
}
