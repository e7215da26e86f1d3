package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.pool.ContextPools;
import dev.gamboa.internal.spi.BackendMemory;

/** A variable of a program, which closes it. */
public final class VariableBuffer extends CoreBuffer {
  private final StreamResource program;

  public VariableBuffer(
      StreamResource program, ContextPools pools, BackendMemory memory, long size) {
    super(pools, memory, 0, size, null, pools.otherUses);
    this.program = program;
  }

  /**
   * Any kernel of the program may read or write it. So that they need not wait for each other, they
   * count as its readers, and all else that touches it counts as a writer.
   */
  public void touchFromKernel(Footprint footprint) {
    footprint.add(pools.otherUses, memory.origin(), size, false);
  }

  @Override
  public void hold() {
    checkOpen();
    program.hold();
  }

  @Override
  public void letGo() {
    program.letGo();
  }

  @Override
  public void close() {}
}
