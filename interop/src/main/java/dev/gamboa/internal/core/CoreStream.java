package dev.gamboa.internal.core;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.ArraySection;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recording;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.HostWait;
import dev.gamboa.internal.core.Fences.Fence;
import dev.gamboa.internal.core.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link DeviceStream}: checks each operation and queues it. */
public final class CoreStream implements DeviceStream {
  final Context context;
  final Timeline timeline;
  final StreamCache cache = new StreamCache();
  private final BackendStream queue;
  private final boolean timing;

  /** Reused by launches that were not prepared; a thread that finds it taken makes another. */
  private final AtomicReference<@Nullable CoreLaunch> spareLaunch = new AtomicReference<>();

  private CoreStream(Context context, BackendStream queue, boolean timing) {
    this.context = context;
    this.queue = queue;
    this.timing = timing;
    this.timeline = new Timeline(context, queue);
  }

  static CoreStream create(Context context, @Nullable ForeignRuntime runtime, boolean timing) {
    return open(context, () -> context.backend.newStream(runtime, timing), timing);
  }

  static CoreStream adopt(Context context, ForeignRuntime runtime, MemorySegment handle) {
    CoreStream stream = open(context, () -> context.backend.adoptStream(runtime, handle), false);
    stream.timeline.expose();
    return stream;
  }

  private static CoreStream open(Context context, Supplier<BackendStream> queue, boolean timing) {
    CoreStream stream = context.create(() -> new CoreStream(context, queue.get(), timing));
    context.add(stream);
    return stream;
  }

  @Override
  public Device device() {
    return context.device;
  }

  @Override
  public DeviceBuffer allocate(long byteSize) {
    Span span = Span.allocation();
    DeviceBuffer buffer = context.pool.allocate(this, byteSize);
    if (span != null) {
      span.end(context.device, byteSize, "pooled");
    }
    return buffer;
  }

  @Override
  public DeviceBuffer borrow(MemorySegment handle, long byteSize) {
    timeline.checkOpen();
    return BorrowedBuffer.create(context, handle, byteSize, null);
  }

  /** Wraps memory on the host device, where a buffer holds nothing and so needs no closing. */
  public DeviceBuffer viewOnHost(MemorySegment segment) {
    DeviceBuffer itself = borrow(segment, segment.byteSize());
    Debug.closed(itself);
    return segment.isReadOnly() ? itself.asReadOnly() : itself.slice(0, segment.byteSize());
  }

  @Override
  public DeviceBuffer borrow(MemorySegment handle, long byteSize, Runnable release) {
    timeline.checkOpen();
    return BorrowedBuffer.create(context, handle, byteSize, requireNonNull(release, "release"));
  }

  @Override
  public void copy(DeviceBuffer source, DeviceBuffer destination) {
    Span span = Span.copy();
    queueCopy((CoreBuffer) source, (CoreBuffer) destination);
    if (span != null) {
      span.end(context.device, source.byteSize(), "device");
    }
  }

  private void queueCopy(CoreBuffer from, CoreBuffer to) {
    timeline.checkOpen();
    Transfers.checkCopy(from, to);
    if (from.size == 0) {
      return;
    }
    if (!reaches(from) || !reaches(to)) {
      Transfers.relay(this, from, to);
      return;
    }
    from.context.checkNotLost();
    to.context.checkNotLost();
    from.owner.admit(this);
    to.owner.admit(this);
    connect(from);
    connect(to);
    if (mustWait(queue.waitToCopy(from.memory, to.memory))) {
      WaitingOperation.run(
          this,
          List.of(from, to),
          on -> on.queue.copy(from.memory, from.offset, to.memory, to.offset, from.size));
      Debug.finish(timeline);
      return;
    }
    timeline.lock.lock();
    try {
      long position = timeline.begin();
      from.enlist(this, position);
      to.enlist(this, position);
      queue.copy(from.memory, from.offset, to.memory, to.offset, from.size);
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
    Debug.finish(timeline);
  }

  /** Returns whether an operation has to be a {@link WaitingOperation} now. */
  boolean mustWait(HostWait wait) {
    return wait != HostWait.NEVER && !timeline.isCapturing();
  }

  private void connect(CoreBuffer buffer) {
    BackendContext own = context.backend;
    BackendContext other = buffer.context.backend;
    if (buffer.context != context && !own.isConnectedTo(other) && !timeline.isCapturing()) {
      Daemons.runWaiting(() -> own.connectTo(other));
    }
  }

  boolean reaches(CoreBuffer buffer) {
    return buffer.context == context
        || (queue.copiesAcrossContexts() && context.backend.reaches(buffer.context.backend));
  }

  @Override
  public void copy(MemorySegment source, DeviceBuffer destination) {
    Span span = Span.copy();
    Transfers.upload(this, source, (CoreBuffer) destination);
    if (span != null) {
      span.end(context.device, source.byteSize(), "upload");
    }
    Debug.finish(timeline);
  }

  @Override
  public void copy(DeviceBuffer source, MemorySegment destination) {
    Span span = Span.copy();
    Transfers.download(this, (CoreBuffer) source, destination);
    if (span != null) {
      span.end(context.device, source.byteSize(), "download");
    }
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    SectionCopy.betweenBuffers(this, (CoreBuffer) source, from, (CoreBuffer) destination, to);
  }

  @Override
  public void copy(
      MemorySegment source, ArraySection from, DeviceBuffer destination, ArraySection to) {
    SectionCopy.withSegment(true, this, source, from, (CoreBuffer) destination, to);
  }

  @Override
  public void copy(
      DeviceBuffer source, ArraySection from, MemorySegment destination, ArraySection to) {
    SectionCopy.withSegment(false, this, destination, to, (CoreBuffer) source, from);
  }

  @Override
  public void fill(DeviceBuffer buffer, byte value) {
    CoreBuffer target = (CoreBuffer) buffer;
    timeline.checkOpen();
    target.checkWritable();
    context.checkOwns("buffer", target.context);
    target.owner.admit(this);
    if (target.size > 0 && mustWait(queue.waitToFill(target.memory))) {
      WaitingOperation.run(
          this,
          List.of(target),
          on -> on.queue.fill(target.memory, target.offset, target.size, value));
      Debug.finish(timeline);
      return;
    }
    timeline.lock.lock();
    try {
      target.enlist(this, timeline.begin());
      if (target.size > 0) {
        queue.fill(target.memory, target.offset, target.size, value);
      }
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
    Debug.finish(timeline);
  }

  @Override
  public void launch(Kernel kernel, Grid grid, Object... arguments) {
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
    core.queueOn(this);
    if (span != null) {
      span.end(
          context.device,
          core.call.groupCount(0) * core.call.groupCount(1) * core.call.groupCount(2),
          core.kernel().name());
    }
  }

  @Override
  public void replay(Recording recording) {
    ((CoreRecording) recording).replayOn(this);
    Debug.finish(timeline);
  }

  /** Notes that work which is not ours is about to use a buffer on this stream. */
  void declareUse(CoreBuffer buffer) {
    timeline.checkOpen();
    buffer.owner.admit(this);
    timeline.lock.lock();
    try {
      buffer.enlist(this, timeline.begin());
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }

  @Override
  public DeviceEvent recordEvent() {
    return recordEvent(timing);
  }

  /** Records an event that needs no closing, even on a timing stream. */
  public DeviceEvent recordUntimedEvent() {
    return recordEvent(false);
  }

  private CoreEvent recordEvent(boolean keepsTime) {
    // A caller who never waits would otherwise never give back the events of a burst.
    context.disposals.sweep(false);
    timeline.lock.lock();
    try {
      timeline.checkOpen();
      timeline.refuseIfCapturing("record an event");
      long position = timeline.begin();
      Fence fence = timeline.fence(true);
      if (!keepsTime) {
        return new CoreEvent(context, timeline, position, null);
      }
      fence.hold();
      context.retain();
      return Debug.opened(new CoreEvent(context, timeline, position, fence));
    } catch (DeviceLostException e) {
      throw context.lose(e);
    } finally {
      timeline.lock.unlock();
    }
  }

  @Override
  public void waitFor(DeviceEvent event) {
    CoreEvent core = (CoreEvent) event;
    timeline.checkOpen();
    core.checkOpen();
    timeline.refuseIfCapturing("wait for an event");
    follow(core.timeline, core.position);
    if (core.context != context) {
      core.context.shared.returnToHost();
    }
  }

  /** Returns whether {@link #follow} can leave the waiting to the device. */
  boolean canFollow(Timeline other) {
    return other == timeline || (queue.canFollow(other.queue) && other.canFence());
  }

  /** Orders later work after a position of any stream, waiting here if the device cannot. */
  void follow(Timeline other, long position) {
    if (other == timeline || other.hasReached(position)) {
      return;
    }
    Fence fence =
        queue.canFollow(other.queue) && !timeline.isCapturing() ? other.visit(position) : null;
    if (fence == null) {
      other.await(position);
      return;
    }
    try {
      timeline.lock.lock();
      try {
        timeline.begin();
        queue.waitFor(fence.event);
      } finally {
        timeline.lock.unlock();
      }
    } catch (DeviceLostException e) {
      if (other.context != context) {
        // The status may be the event's. If so, this throws, and blames the right context.
        other.refresh();
      }
      throw context.lose(e);
    } finally {
      other.leave(fence, 0, false);
    }
  }

  @Override
  public void synchronize() {
    timeline.checkOpen();
    timeline.refuseIfCapturing("synchronize");
    awaitAll();
  }

  void awaitAll() {
    Span span = Span.waiting();
    timeline.drain(true);
    context.afterWait();
    if (span != null) {
      span.end(context.device, 0, "stream");
    }
  }

  @Override
  public boolean synchronize(Duration timeout) throws InterruptedException {
    requireNonNull(timeout, "timeout");
    return recordEvent(false).await(timeout);
  }

  @Override
  public void close() {
    if (!timeline.end()) {
      return;
    }
    Debug.closed(this);
    DeviceLostException loss = timeline.failureAt(timeline.mark());
    try {
      context.pool.takeOverCache(this);
      context.remove(this);
      spareLaunch.set(null);
      context.afterWait();
    } finally {
      context.release();
    }
    if (loss != null) {
      throw loss;
    }
  }

  @Override
  public String toString() {
    return "stream on " + context.device;
  }
}
