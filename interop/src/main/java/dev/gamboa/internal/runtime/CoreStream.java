package dev.gamboa.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.ArraySection;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recording;
import dev.gamboa.device.StreamOption;
import dev.gamboa.internal.buffer.BorrowedBuffer;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.buffer.NativeCalls;
import dev.gamboa.internal.buffer.PooledBuffer;
import dev.gamboa.internal.buffer.SharedMemory;
import dev.gamboa.internal.buffer.TypedBuffer;
import dev.gamboa.internal.buffer.ViewBuffer;
import dev.gamboa.internal.copy.BufferCopy;
import dev.gamboa.internal.copy.Direction;
import dev.gamboa.internal.copy.Fill;
import dev.gamboa.internal.copy.LateDownload;
import dev.gamboa.internal.copy.SectionCopy;
import dev.gamboa.internal.copy.SegmentCopy;
import dev.gamboa.internal.kernel.CoreKernel;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.order.Detached;
import dev.gamboa.internal.order.Endings;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.recording.CoreRecording;
import dev.gamboa.internal.recording.Inside;
import dev.gamboa.internal.support.Debug;
import dev.gamboa.internal.support.Undo;
import dev.gamboa.internal.support.jfr.Span;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceStream}: hands each operation to the layer that has it. */
public final class CoreStream implements DeviceStream, Timeline.Holder {
  final Context context;

  private final Timeline timeline;
  private final Allocator allocator;
  private final ViewBuffer.Views views;
  private final boolean timing;

  /** Reused by launches that were not prepared; a thread that finds it taken makes another. */
  private final AtomicReference<@Nullable CoreLaunch> spareLaunch = new AtomicReference<>();

  /** From then on the timeline may be that of a later adoption. */
  private volatile boolean ended;

  private CoreStream(Context context, Timeline timeline, boolean timing) {
    this.context = context;
    this.timeline = timeline;
    this.allocator = new Allocator(context.pools, timeline);
    this.views = new ViewBuffer.Views(timeline);
    this.timing = timing;
  }

  static CoreStream create(
      Context context, @Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    return new CoreStream(
        context,
        Timeline.open(context.state, () -> context.state.backend.newStream(runtime, options)),
        options.contains(StreamOption.TIMING));
  }

  static CoreStream adopt(Context context, ForeignRuntime runtime, MemorySegment handle) {
    ContextState state = context.state;
    return new CoreStream(
        context, Detached.adopt(state, () -> state.backend.adoptStream(runtime, handle)), false);
  }

  @Override
  public Timeline timeline() {
    if (ended) {
      throw new IllegalStateException("The stream is closed");
    }
    return timeline;
  }

  boolean isClosed() {
    return ended || timeline.isClosing();
  }

  @Override
  public Device device() {
    return timeline.context.device;
  }

  private void end(@Nullable Span span, long amount, String detail) {
    if (span != null) {
      span.end(device(), amount, detail);
    }
  }

  @Override
  public DeviceBuffer allocate(long byteSize) {
    timeline().checkOpen();
    Span span = Span.allocation();
    PooledBuffer buffer =
        Debug.ON
            ? Guards.allocate(allocator, byteSize)
            : PooledBuffer.allocate(allocator, byteSize);
    Inside.afterAllocation(buffer);
    end(span, byteSize, "pooled");
    return buffer;
  }

  @Override
  public DeviceBuffer allocate(MemoryLayout element, long count) {
    long size = element.byteSize();
    if (count < 0 || (size > 0 && count > Long.MAX_VALUE / size)) {
      throw new IllegalArgumentException(
          "Cannot allocate " + count + " elements of " + size + " bytes");
    }
    return allocate(size * count);
  }

  @Override
  public DeviceBuffer allocateFrom(MemorySegment contents) {
    DeviceBuffer buffer = allocate(contents.byteSize());
    Undo.ifFails(() -> copy(contents, buffer), buffer::close);
    return TypedBuffer.like(contents, buffer);
  }

  @Override
  public DeviceBuffer borrow(MemorySegment handle, long byteSize) {
    timeline().checkOpen();
    return BorrowedBuffer.create(context.pools, timeline, handle, byteSize, null);
  }

  @Override
  public DeviceBuffer borrow(MemorySegment handle, long byteSize, Runnable release) {
    timeline().checkOpen();
    return BorrowedBuffer.create(
        context.pools, timeline, handle, byteSize, requireNonNull(release, "release"));
  }

  @Override
  public DeviceBuffer view(MemorySegment handle, long byteSize) {
    timeline().checkOpen();
    return views.create(context.pools, handle, byteSize);
  }

  private @Nullable Span beginCopy(@Nullable String recordable) {
    Inside.beforeWork(timeline(), recordable);
    return Span.copy();
  }

  @Override
  public void copy(DeviceBuffer source, DeviceBuffer destination) {
    Span span = beginCopy("copy");
    BufferCopy.run(allocator, (CoreBuffer) source, (CoreBuffer) destination);
    end(span, source.byteSize(), "device");
  }

  @Override
  public void copy(MemorySegment source, DeviceBuffer destination) {
    Span span = beginCopy(null);
    SharedMemory.awaitTurn(source, false);
    SegmentCopy.upload(allocator, source, (CoreBuffer) destination);
    end(span, source.byteSize(), "upload");
  }

  @Override
  public void copy(DeviceBuffer source, MemorySegment destination) {
    Span span = beginCopy(null);
    SharedMemory.awaitTurn(destination, true);
    SegmentCopy.download(allocator, (CoreBuffer) source, destination);
    end(span, source.byteSize(), "download");
  }

  /** Queues a download into a segment that any thread may write, and never waits. */
  public CompletableFuture<Void> downloadLater(CoreBuffer source, MemorySegment target) {
    Span span = beginCopy(null);
    CompletableFuture<Void> arrival = LateDownload.start(allocator, source, target);
    end(span, source.byteSize(), "download");
    return arrival;
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    Span span = beginCopy("copy");
    SectionCopy.betweenBuffers(allocator, (CoreBuffer) source, from, (CoreBuffer) destination, to);
    end(span, SectionCopy.bytesOf(from), "device");
  }

  @Override
  public void copy(
      MemorySegment source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    Span span = beginCopy(null);
    SharedMemory.awaitTurn(source, false);
    SectionCopy.withSegment(
        Direction.UPLOAD, allocator, source, from, (CoreBuffer) destination, to);
    end(span, SectionCopy.bytesOf(from), "upload");
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, MemorySegment destination, ArraySection to) {
    Span span = beginCopy(null);
    SharedMemory.awaitTurn(destination, true);
    SectionCopy.withSegment(
        Direction.DOWNLOAD, allocator, destination, to, (CoreBuffer) source, from);
    end(span, SectionCopy.bytesOf(from), "download");
  }

  @Override
  public void fill(DeviceBuffer buffer, byte value) {
    fill(Fill.BYTES, buffer, value);
  }

  @Override
  public void fillInt(DeviceBuffer buffer, int value) {
    fill(Fill.INTS, buffer, value);
  }

  private void fill(Fill fill, DeviceBuffer buffer, int value) {
    Inside.beforeWork(timeline(), "fill");
    timeline().checkOpen();
    fill.check(timeline.context, (CoreBuffer) buffer);
    timeline.submit(fill, (CoreBuffer) buffer, Operation.NOTHING, value);
  }

  @Override
  public void launch(Kernel kernel, Grid grid, @Nullable Object... arguments) {
    CoreLaunch launch = spareLaunch.getAndSet(null);
    if (launch == null) {
      launch = new CoreLaunch((CoreKernel) kernel);
    }
    try {
      launch.bind((CoreKernel) kernel, grid, arguments);
      launch(launch);
    } finally {
      spareLaunch.setRelease(launch);
    }
  }

  @Override
  public void launch(Launch launch) {
    Inside.beforeWork(timeline(), "launch");
    Span span = Span.launch();
    CoreLaunch core = (CoreLaunch) launch;
    try {
      timeline.submit(CoreLaunch.OPERATION, core, Operation.NOTHING, 0);
    } catch (DeviceOutOfMemoryException e) {
      // Drivers find a kernel's code and stacks, and on OpenCL its buffers, only at a launch.
      timeline.context.makeRoom();
      timeline.submit(CoreLaunch.OPERATION, core, Operation.NOTHING, 0);
    }
    if (span != null) {
      span.end(device(), core.groupCount(), core.kernel().name());
    }
    if (Debug.ON) {
      core.forEachResource(resource -> Guards.check(allocator, core, resource));
    }
  }

  @Override
  public void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses) {
    requireNonNull(onStream, "onStream");
    Inside.beforeWork(timeline(), "call");
    CoreBuffer[] buffers = NativeCalls.checked(timeline.context, uses);
    NativeCalls.run(timeline, buffers, onStream);
    for (int i = 0; Debug.ON && i < buffers.length; i++) {
      Guards.check(allocator, "native call", buffers[i]);
    }
  }

  @Override
  public void replay(Recording recording) {
    Inside.beforeWork(timeline(), "replay");
    Span span = Span.replay();
    CoreRecording core = (CoreRecording) recording;
    core.replayOn(timeline);
    if (span != null) {
      span.end(device(), core.stepCount(), "");
    }
    if (Debug.ON) {
      core.forEachResource(resource -> Guards.check(allocator, core, resource));
    }
  }

  @Override
  public DeviceEvent recordEvent() {
    return CoreEvent.record(timeline(), timing);
  }

  @Override
  public void waitFor(DeviceEvent event) {
    CoreEvent core = (CoreEvent) event;
    timeline().checkOpen();
    core.checkOpen();
    timeline.refuseIfCapturing("wait for an event");
    Waits.follow(timeline, core.timeline, core.position);
    if (core.timeline.context != timeline.context) {
      core.timeline.context.afterWait();
    }
  }

  @Override
  public void synchronize() {
    timeline().checkOpen();
    timeline.refuseIfCapturing("synchronize");
    awaitAll();
  }

  void awaitAll() {
    Span span = Span.waiting();
    Waits.drain(timeline, true);
    timeline.context.afterWait();
    end(span, 0, "stream");
  }

  @Override
  public boolean synchronize(Duration timeout) throws InterruptedException {
    requireNonNull(timeout, "timeout");
    timeline().checkOpen();
    timeline.refuseIfCapturing("synchronize");
    Span span = Span.waiting();
    boolean done = Waits.drain(timeline, timeout);
    if (done) {
      timeline.context.afterWait();
    }
    end(span, 0, "stream");
    return done;
  }

  @Override
  public void close() {
    close(true);
  }

  /** Closes, with no wait if the runtime allows. The driver's stream is not touched again. */
  void close(boolean waits) {
    if (!ended) {
      Endings.close(timeline, views::end, this::cleanUp, waits);
    }
  }

  private void cleanUp() {
    ended = true;
    allocator.close();
    spareLaunch.set(null);
  }

  @Override
  public String toString() {
    return timeline.toString();
  }
}
