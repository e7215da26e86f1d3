package dev.gamboa.internal.buffer;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Ordering;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import org.jspecify.annotations.Nullable;

/** Buffers that native code works on. It writes each of them, unless that is read-only. */
public final class DeclaredUse extends Operand {
  /** The operations that give its work a place in the stream. They call no driver. */
  private enum Step implements Operation<DeclaredUse, Object> {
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
    DeclaredUse use = new DeclaredUse(new CoreBuffer[] {buffer});
    if (buffer instanceof CoreSharedBuffer shared && shared.awaitsHandover()) {
      // The host keeps it, but a copy through the host's view may still be queued.
      Ordering.prepare(timeline, Step.BEFORE_CALL, use, Operation.NOTHING, 0);
    } else {
      use.submit(Step.BEFORE_CALL, timeline);
    }
  }

  /** Declares work that native code is about to queue. */
  static void announce(Timeline timeline, CoreBuffer buffer) {
    new DeclaredUse(new CoreBuffer[] {buffer}).submit(Step.AT_SOME_TIME, timeline);
  }

  /** Runs code that queues work on some buffers. */
  static <T extends @Nullable Object, X extends Throwable> T around(
      Timeline timeline, CoreBuffer[] buffers, ScopedValue.CallableOp<? extends T, X> body)
      throws X {
    if (buffers.length == 0) {
      return body.call();
    }
    DeclaredUse use = new DeclaredUse(buffers);
    return Ordering.<DeclaredUse, T, X>duringCall(
        timeline,
        Step.BEFORE_CALL,
        use,
        () -> {
          use.submit(Step.BEFORE_CALL, timeline);
          try {
            return body.call();
          } finally {
            use.report(timeline);
          }
        });
  }

  /** Gives the call's work a position, which a wait during the call must not be taken to cover. */
  private void report(Timeline timeline) {
    try {
      submit(Step.AFTER_CALL, timeline);
    } catch (IllegalStateException closed) {
      // A buffer has closed meanwhile, and its next use says so. The others still count.
      for (int i = 0; buffers.length > 1 && i < buffers.length; i++) {
        new DeclaredUse(new CoreBuffer[] {buffers[i]}).report(timeline);
      }
    } catch (DeviceException e) {
      // The device is lost, which its next use says.
    }
  }

  private void submit(Step step, Timeline timeline) {
    timeline.submit(step, this, Operation.NOTHING, 0);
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
