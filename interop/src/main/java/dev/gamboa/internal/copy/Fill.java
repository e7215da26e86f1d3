package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;

/** Sets every byte of a buffer to the operation's value. */
public final class Fill implements Operation<CoreBuffer, Object> {
  public static final Fill OPERATION = new Fill();

  private Fill() {}

  public static void check(ContextState context, CoreBuffer target) {
    target.checkWritable();
    context.checkOwns("buffer", target.context());
  }

  @Override
  public HostWait hostWait(BackendStream queue, CoreBuffer target, Object nothing) {
    return target.size > 0 ? queue.waitToFill(target.memory) : HostWait.NEVER;
  }

  @Override
  public void issue(BackendStream queue, CoreBuffer target, Object nothing, long value) {
    if (target.size > 0) {
      queue.fill(target.memory, target.offset, target.size, (byte) value);
    }
  }
}
