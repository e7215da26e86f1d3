package dev.gamboa.internal.recording;

import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.NativeCalls;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One thing that a recording does. Immutable. */
sealed interface Step {
  void forEachResource(Consumer<StreamResource> action);

  HostWait hostWait(BackendStream queue);

  void touch(Footprint footprint);

  /** Makes its driver calls. What it names must be kept open meanwhile. */
  void issue(BackendStream queue);

  void submitTo(Timeline timeline);

  /** An operation of the library's, with its operands. */
  record Own<A extends Operand, B>(Operation<A, B> operation, A first, B second, long value)
      implements Step {
    @Override
    public void forEachResource(Consumer<StreamResource> action) {
      for (Object operand : List.of(first, second)) {
        if (operand instanceof CoreLaunch launch) {
          launch.forEachResource(action);
        } else if (operand instanceof CoreBuffer buffer) {
          action.accept(buffer.owner);
        }
      }
    }

    @Override
    public HostWait hostWait(BackendStream queue) {
      return operation.hostWait(queue, first, second);
    }

    @Override
    public void touch(Footprint footprint) {
      operation.touch(footprint, first, second, value);
    }

    @Override
    public void issue(BackendStream queue) {
      operation.issue(queue, first, second, value);
    }

    @Override
    public void submitTo(Timeline timeline) {
      timeline.submit(operation, first, second, value);
    }
  }

  /** The user's code, which never runs under a lock. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
  record Call(ContextState context, Consumer<MemorySegment> onStream, CoreBuffer[] uses)
      implements Step {
    @Override
    public void forEachResource(Consumer<StreamResource> action) {
      List.of(uses).forEach(buffer -> action.accept(buffer.owner));
    }

    @Override
    public void touch(Footprint footprint) {
      for (CoreBuffer buffer : uses) {
        buffer.touch(footprint, 0, buffer.size, !buffer.isReadOnly());
      }
    }

    @Override
    public HostWait hostWait(BackendStream queue) {
      return HostWait.OUTSIDE_GRAPHS;
    }

    @Override
    public void issue(BackendStream queue) {
      var _ =
          NativeCalls.inScope(
              context.loss,
              context.backend.callerScope(null),
              () -> {
                onStream.accept(queue.handle());
                return queue;
              });
    }

    @Override
    public void submitTo(Timeline timeline) {
      new Inside(Inside.Place.REPLAY, timeline)
          .run(() -> NativeCalls.run(timeline, uses, onStream));
    }
  }

  static Step launching(CoreLaunch snapshot) {
    return new Own<>(CoreLaunch.OPERATION, snapshot, Operation.NOTHING, 0);
  }

  default @Nullable CoreLaunch launch() {
    return this instanceof Own<?, ?> own && own.first instanceof CoreLaunch launch ? launch : null;
  }
}
