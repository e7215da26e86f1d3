package dev.gamboa.internal.backend.hsa;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.hsa.Copier.Route;
import dev.gamboa.internal.backend.hsa.Signals.Signal;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.support.Stacks;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An AQL queue as an in-order stream. Operations are synchronized because {@link #synchronize},
 * which the core calls without its lock, queues a packet too.
 */
final class HsaStream implements BackendStream, Faults.Claimant {
  /** A fill copies this much from the host, then doubles what it has. */
  private static final int FILL_SEED_BYTES = 16 << 10;

  private static final long NO_SIGNAL = 0;

  /** An agent faults on another's memory unless it was given access when that was allocated. */
  private static final Traits TRAITS = new Traits(Set.of(ForeignRuntime.HSA), false, true);

  private final HsaDevice device;
  private final Signals signals;
  private final AqlQueue queue;
  private final Progress progress;
  private final KernargRing kernargs;
  private final Copier copier;
  private final PointerInfo pointer = new PointerInfo();
  private boolean drained;

  HsaStream(HsaDevice device, Signals signals, AqlQueue queue) {
    this.device = device;
    this.signals = signals;
    this.queue = queue;
    this.copier = new Copier(device, signals);
    this.progress = new Progress(signals);
    this.kernargs = new KernargRing(device.pools.kernarg(), progress);
  }

  @Override
  public MemorySegment handle() {
    return queue.handle;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  /** Its progress is counted by packets on the queue itself. */
  @Override
  public boolean canDetach() {
    return false;
  }

  @Override
  public boolean canFollow(BackendStream other) {
    return other instanceof HsaStream stream && stream.signals == signals;
  }

  @Override
  public synchronized void copy(
      BackendMemory source,
      long sourceOffset,
      BackendMemory target,
      long targetOffset,
      long bytes) {
    Route route = Route.of(isOnHost(source), isOnHost(target));
    long from = source.handle().address() + sourceOffset;
    var _ = copy(target.handle().address() + targetOffset, from, bytes, route);
  }

  /** Borrowed memory has no host view wherever it lies, so ROCr is asked. */
  private boolean isOnHost(BackendMemory memory) {
    return memory.host().address() != 0
        || pointer.ask(memory.handle().address()).isOnHost(device.processors);
  }

  /**
   * A copy belongs to no queue, so one barrier tells when it may start, unless the queue is idle,
   * and another holds the queue until it is done. Returns the ticket of the second.
   */
  private long copy(long target, long source, long bytes, Route route) {
    progress.makeRoom(2);
    if (!queue.endsInForeignPacket() && progress.isIdle()) {
      signals.checkNotLost();
      return waitOn(startCopy(null, target, source, bytes, route));
    }
    Signal start = signals.take(1);
    queue.barrier(NO_SIGNAL, start.id);
    try {
      return waitOn(startCopy(start, target, source, bytes, route));
    } finally {
      progress.hold(start);
    }
  }

  private Signal startCopy(
      @Nullable Signal start, long target, long source, long bytes, Route route) {
    Signal done = signals.take(1);
    try {
      if (start == null) {
        copier.submit(target, source, bytes, route, done);
      } else {
        copier.submitAfter(start, target, source, bytes, route, done);
      }
      return done;
    } catch (RuntimeException | Error e) {
      signals.drop(done);
      throw e;
    }
  }

  /** Holds the queue until a signal falls, taking over the caller's hold. Returns the ticket. */
  private long waitOn(Signal signal) {
    long ticket = progress.count();
    queue.barrier(signal.id, progress.signal());
    progress.hold(signal);
    return ticket;
  }

  @Override
  public void fill(BackendMemory target, long offset, long bytes, byte value) {
    fillInts(target, offset, bytes, Byte.toUnsignedInt(value) * 0x0101_0101);
  }

  /** ROCr's own fill blocks, is ordered with nothing and takes whole words only. This takes any. */
  @Override
  public synchronized void fillInts(BackendMemory target, long offset, long bytes, int value) {
    long start = target.handle().address() + offset;
    int seedBytes = (int) Math.min(bytes, FILL_SEED_BYTES);
    boolean onHost = bytes > seedBytes && isOnHost(target);
    long seed = kernargs.take(seedBytes, 1, value);
    kernargs.readUntil(copy(start, kernargs.memory().address() + seed, seedBytes, Route.UPLOAD));
    for (long done = seedBytes; done < bytes; done *= 2) {
      var _ = copy(start + done, start, Math.min(done, bytes - done), Route.of(onHost, onHost));
    }
  }

  @Override
  public synchronized void launch(BackendKernel kernel, KernelCall call) {
    HsaKernel function = (HsaKernel) kernel.in(ForeignRuntime.HSA);
    KernelMetadata metadata = function.metadata;
    Stacks.overflowNowIfNearlyFull();
    long block = kernargs.take(metadata.kernargBytes(), metadata.kernargAlignment(), 0);
    function.writeArguments(call, queue.handle.address(), kernargs.memory(), block);
    kernargs.readUntil(progress.count());
    queue.dispatch(function, call, kernargs.memory().address() + block, progress.signal());
  }

  @Override
  public BackendEvent newEvent() {
    return new HsaEvent(device, signals, progress);
  }

  @Override
  public void record(BackendEvent event) {
    ((HsaEvent) event).replace(mark());
  }

  /** Returns a signal, held for the caller, that falls behind every packet, native code's too. */
  private synchronized Signal mark() {
    progress.makeRoom(1);
    Signal reached = signals.take(1);
    queue.barrier(NO_SIGNAL, reached.id);
    progress.hold(signals.hold(reached));
    return reached;
  }

  @Override
  public synchronized void waitFor(BackendEvent event) {
    progress.makeRoom(1);
    var _ = waitOn(signals.hold(((HsaEvent) event).signal()));
  }

  @Override
  public synchronized void waitForForeign(MemorySegment signal) {
    Stacks.overflowNowIfNearlyFull();
    var _ = progress.count();
    queue.barrier(signal.address(), progress.signal());
  }

  @Override
  public BackendEvent newCompleteEvent() {
    HsaEvent event = new HsaEvent(device, signals, progress);
    event.replace(signals.take(0));
    return event;
  }

  @Override
  public void synchronize() {
    Signal reached = mark();
    try {
      signals.awaitZero(reached);
    } finally {
      signals.drop(reached);
    }
  }

  /** Runs on a thread of the runtime, so it takes no lock that a waiting thread may hold. */
  @Override
  public boolean mayBeRunningOn(MemorySegment agent) {
    return Handles.valueOf(agent) == Handles.valueOf(device.agent.handle())
        && (progress.isBehind() || queue.endsInForeignPacket() || queue.hasUnlaunchedPackets());
  }

  @Override
  public synchronized void release() {
    Faults.forget(this);
    // The core has waited for the work, but perhaps not for the barrier of an event behind it.
    if (!drained && !signals.isLost()) {
      progress.drain();
      progress.release();
      drained = true;
    }
    // An adopted queue that still has copies would stay at their barriers for good.
    if (drained || queue.isOwned()) {
      copier.stop();
    }
    queue.release();
    signals.releaseUnlessLost(kernargs::release);
    signals.trim();
  }
}
