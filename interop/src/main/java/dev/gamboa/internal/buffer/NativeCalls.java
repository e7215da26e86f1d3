package dev.gamboa.internal.buffer;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Loss;
import dev.gamboa.internal.order.StreamResource;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.support.Carriers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the user's calls of a runtime or a native library, with no lock. */
public final class NativeCalls {
  private NativeCalls() {}

  /** Checks the buffers that native code is to use in a context. */
  public static CoreBuffer[] checked(ContextState context, DeviceBuffer[] buffers) {
    CoreBuffer[] checked = new CoreBuffer[buffers.length];
    for (int i = 0; i < checked.length; i++) {
      checked[i] = (CoreBuffer) requireNonNull(buffers[i], "a buffer that is used");
      checked[i].checkOpen();
      context.checkOwns("buffer", checked[i].context());
    }
    return checked;
  }

  /** Returns whether {@link #inScope} does more than enter and leave, on this thread. */
  public static boolean needsPinning(CallerScope scope) {
    return Thread.currentThread().isVirtual() && scope.isOfThread();
  }

  /** Runs code with a context current. */
  public static <T extends @Nullable Object, X extends Throwable> T inScope(
      Loss loss, CallerScope scope, ScopedValue.CallableOp<? extends T, X> body) throws X {
    return needsPinning(scope)
        ? Carriers.<T, X>pinned(() -> entered(loss, scope, body))
        : entered(loss, scope, body);
  }

  private static <T extends @Nullable Object, X extends Throwable> T entered(
      Loss loss, CallerScope scope, ScopedValue.CallableOp<? extends T, X> body) throws X {
    int token = loss.enter(scope);
    try {
      return body.call();
    } finally {
      scope.leave(token);
    }
  }

  /** Runs code that queues work on some buffers, and on a stream whose handle it has. */
  public static <T extends @Nullable Object, X extends Throwable> T onStream(
      Timeline timeline, CoreBuffer[] uses, ScopedValue.CallableOp<? extends T, X> body) throws X {
    return timeline.calls.<T, X>during(() -> declaring(timeline, uses, body));
  }

  private static <T extends @Nullable Object, X extends Throwable> T declaring(
      Timeline timeline, CoreBuffer[] uses, ScopedValue.CallableOp<? extends T, X> body) throws X {
    timeline.checkOpen();
    timeline.share();
    StreamResource[] owners = new StreamResource[uses.length];
    Arrays.setAll(owners, i -> uses[i].owner);
    ScopedValue.CallableOp<T, X> entered =
        () -> inScope(timeline.context.loss, timeline.callerScope(), body);
    T result =
        StreamResource.<T, X>holding(
            owners, () -> DeclaredUse.<T, X>around(timeline, uses, entered));
    timeline.waitIfDebugging();
    return result;
  }

  /** Gives a stream's handle to code that queues work on it. */
  public static void run(Timeline timeline, CoreBuffer[] uses, Consumer<MemorySegment> onStream) {
    var _ =
        onStream(
            timeline,
            uses,
            () -> {
              onStream.accept(timeline.queue.handle());
              return timeline;
            });
  }
}
