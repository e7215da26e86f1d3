package dev.gamboa.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.ArraySection;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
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
import dev.gamboa.internal.buffer.TypedBuffer;
import dev.gamboa.internal.copy.BufferCopy;
import dev.gamboa.internal.copy.Direction;
import dev.gamboa.internal.copy.Fill;
import dev.gamboa.internal.copy.SectionCopy;
import dev.gamboa.internal.copy.SegmentCopy;
import dev.gamboa.internal.kernel.CoreKernel;
import dev.gamboa.internal.kernel.CoreLaunch;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.order.Waits;
import dev.gamboa.internal.pool.Allocator;
import dev.gamboa.internal.recording.CoreRecording;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Undo;
import dev.gamboa.internal.support.jfr.Span;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceStream}: hands each operation to the layer that has it. */
public final class CoreStream implements DeviceStream, Timeline.Holder {
  final Context context;

  private final Timeline timeline;
  private final Allocator allocator;
  private final boolean timing;

  /** Reused by launches that were not prepared; a thread that finds it taken makes another. */
  private final AtomicReference<@Nullable CoreLaunch> spareLaunch = new AtomicReference<>();

  private CoreStream(Context context, Supplier<BackendStream> queue, boolean timing) {
    this.context = context;
    this.timeline = Timeline.open(context.state, queue);
    this.allocator = new Allocator(context.pools, timeline);
    this.timing = timing;
  }

  static CoreStream create(
      Context context, @Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    return new CoreStream(
        context,
        () -> context.state.backend.newStream(runtime, options),
        options.contains(StreamOption.TIMING));
  }

  static CoreStream adopt(Context context, ForeignRuntime runtime, MemorySegment handle) {
    CoreStream stream =
        new CoreStream(context, () -> context.state.backend.adoptStream(runtime, handle), false);
    stream.timeline.share();
    return stream;
  }

  @Override
  public Timeline timeline() {
    return timeline;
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
    Span span = Span.allocation();
    DeviceBuffer buffer = PooledBuffer.allocate(allocator, byteSize);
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
    timeline.checkOpen();
    return BorrowedBuffer.create(context.pools, handle, byteSize, null);
  }

  @Override
  public DeviceBuffer borrow(MemorySegment handle, long byteSize, Runnable release) {
    timeline.checkOpen();
    return BorrowedBuffer.create(
        context.pools, handle, byteSize, requireNonNull(release, "release"));
  }

  @Override
  public void copy(DeviceBuffer source, DeviceBuffer destination) {
    Span span = Span.copy();
    BufferCopy.run(allocator, (CoreBuffer) source, (CoreBuffer) destination);
    end(span, source.byteSize(), "device");
  }

  @Override
  public void copy(MemorySegment source, DeviceBuffer destination) {
    Span span = Span.copy();
    SegmentCopy.upload(allocator, source, (CoreBuffer) destination);
    end(span, source.byteSize(), "upload");
  }

  @Override
  public void copy(DeviceBuffer source, MemorySegment destination) {
    Span span = Span.copy();
    SegmentCopy.download(allocator, (CoreBuffer) source, destination);
    end(span, source.byteSize(), "download");
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    SectionCopy.betweenBuffers(allocator, (CoreBuffer) source, from, (CoreBuffer) destination, to);
  }

  @Override
  public void copy(
      MemorySegment source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    SectionCopy.withSegment(
        Direction.UPLOAD, allocator, source, from, (CoreBuffer) destination, to);
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, MemorySegment destination, ArraySection to) {
    SectionCopy.withSegment(
        Direction.DOWNLOAD, allocator, destination, to, (CoreBuffer) source, from);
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
    timeline.checkOpen();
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
    Span span = Span.launch();
    CoreLaunch core = (CoreLaunch) launch;
    timeline.submit(CoreLaunch.OPERATION, core, Operation.NOTHING, 0);
    if (span != null) {
      span.end(device(), core.groupCount(), core.kernel().name());
    }
  }

  @Override
  public void call(Consumer<MemorySegment> onStream, DeviceBuffer... uses) {
    requireNonNull(onStream, "onStream");
    NativeCalls.run(timeline, NativeCalls.owners(timeline.context, uses), onStream);
  }

  @Override
  public void replay(Recording recording) {
    ((CoreRecording) recording).replayOn(timeline);
  }

  @Override
  public DeviceEvent recordEvent() {
    return CoreEvent.record(timeline, timing);
  }

  @Override
  public void waitFor(DeviceEvent event) {
    CoreEvent core = (CoreEvent) event;
    timeline.checkOpen();
    core.checkOpen();
    timeline.refuseIfCapturing("wait for an event");
    Waits.follow(timeline, core.timeline, core.position);
    if (core.timeline.context != timeline.context) {
      core.timeline.context.afterWait();
    }
  }

  @Override
  public void synchronize() {
    if (timeline.isSettled()) {
      return;
    }
    timeline.checkOpen();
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
    timeline.checkOpen();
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
    timeline.close(
        () -> {
          allocator.close();
          spareLaunch.set(null);
        });
  }

  @Override
  public String toString() {
    return timeline.toString();
  }
}
