package dev.gamboa.internal.copy;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;

/** Sets every byte, or every {@code int}, of a buffer to the operation's value. */
public final class Fill implements Operation<CoreBuffer, Object> {
  public static final Fill BYTES = new Fill(Byte.BYTES);
  public static final Fill INTS = new Fill(Integer.BYTES);

  private final int width;

  private Fill(int width) {
    this.width = width;
  }

  public void check(ContextState context, CoreBuffer target) {
    target.checkWritable();
    context.checkOwns("buffer", target.context());
    if (width > 1 && target.size > 0) {
      long start =
          (context.traits.pointers() ? target.memory.handle().address() : 0) + target.offset;
      if ((start | target.size) % width != 0) {
        throw new IllegalArgumentException(
            "A fill of %d-byte values cannot take %d bytes that start %d after a multiple of %d"
                .formatted(width, target.size, start & (width - 1), width));
      }
    }
  }

  @Override
  public HostWait hostWait(BackendStream queue, CoreBuffer target, Object nothing) {
    return target.size > 0 ? queue.waitToFill(target.memory) : HostWait.NEVER;
  }

  @Override
  public void touch(Footprint footprint, CoreBuffer target, Object nothing, long value) {
    target.touch(footprint, 0, target.size, true);
  }

  @Override
  public void issue(BackendStream queue, CoreBuffer target, Object nothing, long value) {
    if (target.size == 0) {
      return;
    }
    if (width == Byte.BYTES) {
      queue.fill(target.memory, target.offset, target.size, (byte) value);
    } else {
      queue.fillInts(target.memory, target.offset, target.size, (int) value);
    }
  }
}
