package dev.gamboa.internal.buffer;

import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;

/** Buffers that native code works on. It writes each of them, unless that is read-only. */
public final class DeclaredUse extends Operand {
  /** The operations that give its work a place in the stream. They call no driver. */
  enum Step implements Operation<DeclaredUse, Object> {
    BEFORE_CALL(Ending.ORDERED),
    AFTER_CALL(Ending.REPORTED),
    AT_SOME_TIME(Ending.ANNOUNCED);

    private final Ending ending;

    Step(Ending ending) {
      this.ending = ending;
    }

    @Override
    public void issue(BackendStream queue, DeclaredUse use, Object nothing, long value) {}

    @Override
    public void touch(Footprint footprint, DeclaredUse use, Object nothing, long value) {
      for (CoreBuffer buffer : use.buffers) {
        buffer.touch(footprint, 0, buffer.size, !buffer.isReadOnly());
      }
    }

    @Override
    public Ending ending() {
      return ending;
    }
  }

  private final CoreBuffer[] buffers;

  private DeclaredUse(CoreBuffer[] buffers) {
    this.buffers = buffers;
  }

  /**
   * Orders a stream after other streams' work on a buffer, for a host that will wait and use it.
   */
  public static void follow(Timeline timeline, CoreBuffer buffer) {
    submit(Step.BEFORE_CALL, timeline, buffer);
  }

  static void submit(Step step, Timeline timeline, CoreBuffer... buffers) {
    if (buffers.length > 0) {
      timeline.submit(step, new DeclaredUse(buffers), Operation.NOTHING, 0);
    }
  }

  @Override
  public void prepareFor(Timeline timeline) {
    for (CoreBuffer buffer : buffers) {
      buffer.prepareFor(timeline);
    }
  }

  @Override
  public void use(Timeline timeline, long position) {
    for (CoreBuffer buffer : buffers) {
      buffer.use(timeline, position);
    }
  }
}
