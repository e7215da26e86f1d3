package dev.gamboa.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.buffer.NativeCalls;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Loss;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.support.Debug;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The native handles that one interop object lends out, and the user's calls with them. */
public final class HandleLease {
  /** What does not change while a lease lasts. A handle that the runtime lacks is never read. */
  public record Table(
      ForeignRuntime runtime,
      Device device,
      MemorySegment platformHandle,
      MemorySegment deviceHandle,
      MemorySegment contextHandle) {}

  /** What a lease gives up when it closes. */
  private enum Holding {
    NOTHING,
    CONTEXT,
    STREAM
  }

  public final Table table;

  private final CallerScope scope;
  private final Loss loss;
  private final @Nullable CoreStream stream;
  private final @Nullable Timeline timeline;
  private final Holding holding;
  private final AtomicBoolean closed = new AtomicBoolean();

  private HandleLease(
      Table table, CallerScope scope, Loss loss, @Nullable CoreStream stream, Holding holding) {
    this.table = table;
    this.scope = scope;
    this.loss = loss;
    this.stream = stream;
    this.timeline = stream == null ? null : stream.timeline();
    this.holding = holding;
  }

  private static HandleLease in(
      ContextState context, ForeignRuntime runtime, @Nullable CoreStream stream, Holding holding) {
    var table =
        new Table(
            runtime,
            context.device,
            context.backend.platformHandle(),
            context.backend.deviceHandle(runtime),
            context.backend.contextHandle());
    return new HandleLease(
        table, context.backend.callerScope(runtime), context.loss, stream, holding);
  }

  public static HandleLease ofDevice(Device device, ForeignRuntime runtime) {
    ContextState context = ((CoreDevice) device).context().state;
    return context.create(() -> in(context, runtime, null, Holding.CONTEXT));
  }

  public static HandleLease ofNewStream(Device device, ForeignRuntime runtime) {
    Context context = ((CoreDevice) device).context();
    return in(
        context.state, runtime, CoreStream.create(context, runtime, Set.of()), Holding.STREAM);
  }

  public static HandleLease ofStream(DeviceStream stream, ForeignRuntime runtime) {
    CoreStream core = (CoreStream) stream;
    core.timeline().checkOpen();
    return in(core.context.state, runtime, core, Holding.NOTHING);
  }

  public static HandleLease ofAdoptedStream(
      @Nullable Device device, ForeignRuntime runtime, MemorySegment handle) {
    CoreStream stream =
        Adoption.adopt((CoreDevice) device, requireNonNull(runtime, "runtime"), handle);
    return in(stream.context.state, runtime, stream, Holding.STREAM);
  }

  /** Lends the handles of a native OpenMP object that has no stream. */
  public static HandleLease ofCopied(Table table) {
    CoreDevice device = (CoreDevice) table.device;
    CallerScope scope = device.hardware().callerScopeOf(table.contextHandle);
    return new HandleLease(
        table,
        scope != null ? scope : device.context().state.backend.callerScope(table.runtime),
        new Loss(device.name()),
        null,
        Holding.NOTHING);
  }

  /** Returns the runtimes that a stream has a handle for, the default first. */
  public static List<ForeignRuntime> runtimesOf(DeviceStream stream) {
    BackendStream queue = ((CoreStream) stream).timeline().queue;
    return stream.device().runtimes().stream().filter(queue.traits().runtimes()::contains).toList();
  }

  public boolean isClosed() {
    return closed.get() || (stream != null && stream.isClosed());
  }

  public @Nullable DeviceStream stream() {
    return stream;
  }

  private Timeline timeline() {
    return requireNonNull(timeline);
  }

  /** Returns the stream's handle. From then on the stream may hold work that we know nothing of. */
  public MemorySegment streamHandle() {
    timeline().share();
    return timeline().queue.handle();
  }

  /** Needs a stream if there are buffers. */
  public <T extends @Nullable Object, X extends Throwable> T call(
      ScopedValue.CallableOp<? extends T, X> body, DeviceBuffer[] uses) throws X {
    return stream == null
        ? NativeCalls.inScope(loss, scope, body)
        : NativeCalls.onStream(timeline(), NativeCalls.checked(stream.context.state, uses), body);
  }

  /**
   * Returns whether {@link #enter} and {@link #leave} are all that a call with no buffers needs.
   */
  public boolean canBePlain() {
    return !Debug.ON && !NativeCalls.needsPinning(scope);
  }

  public int enter() {
    if (stream == null) {
      return loss.enter(scope);
    }
    timeline().checkThread();
    timeline().calls.enter();
    try {
      return loss.enter(scope);
    } catch (RuntimeException | Error e) {
      timeline().calls.leave();
      throw e;
    }
  }

  public void leave(int token) {
    scope.leave(token);
    if (stream != null) {
      timeline().calls.leave();
    }
  }

  public DeviceException failure(int status, String call) {
    return scope.failure(status, call);
  }

  public void waitFor(MemorySegment event) {
    Waits.followForeign(timeline(), event);
  }

  public void use() {
    if (stream != null && !isClosed() && !timeline().isCapturing()) {
      timeline().checkThread();
      stream.awaitAll();
    }
  }

  public void close(boolean waits) {
    if (holding == Holding.STREAM) {
      requireNonNull(stream).close(waits);
      return;
    }
    try {
      if (waits) {
        use();
      }
    } finally {
      if (!closed.getAndSet(true) && holding == Holding.CONTEXT) {
        Debug.closed(this);
        ((CoreDevice) table.device).context().state.release();
      }
    }
  }

  @Override
  public String toString() {
    return "interop object on " + table.device;
  }
}
