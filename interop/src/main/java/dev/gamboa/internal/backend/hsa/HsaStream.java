package dev.gamboa.internal.backend.hsa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.BackendEvent;
import dev.gamboa.internal.backend.BackendKernel;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.Downcalls;
import dev.gamboa.internal.backend.KernelCall;
import dev.gamboa.internal.backend.Scratch;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.hsa.Signals.Signal;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * An AQL queue as an in-order stream. Operations are synchronized because {@link #synchronize},
 * which the core calls without its lock, queues a packet too.
 */
final class HsaStream implements BackendStream {
  /** A fill copies this much from the host, then doubles what it has. */
  private static final int FILL_SEED_BYTES = 16 << 10;

  private static final long NO_SIGNAL = 0;
  private static final MethodHandle ASYNC_COPY =
      Downcalls.withAddresses(
          Hsa.hsa_amd_memory_async_copy$address(),
          Hsa.hsa_amd_memory_async_copy$descriptor(),
          0,
          2);

  private final HsaDevice device;
  private final Signals signals;
  private final AqlQueue queue;
  private final Progress progress;
  private final KernargRing kernargs;
  private final MemorySegment dependencies = Scratch.newCell();
  private boolean drained;

  HsaStream(HsaDevice device, Signals signals, AqlQueue queue) {
    this.device = device;
    this.signals = signals;
    this.queue = queue;
    this.progress = new Progress(signals);
    this.kernargs = new KernargRing(device.pools.kernarg(), progress);
  }

  @Override
  public MemorySegment handle() {
    return queue.handle;
  }

  @Override
  public boolean offers(ForeignRuntime runtime) {
    return runtime == ForeignRuntime.HSA;
  }

  @Override
  public boolean canFollow(BackendStream other) {
    return other instanceof HsaStream stream && stream.signals == signals;
  }

  /** An agent faults on another's memory unless it was given access when that was allocated. */
  @Override
  public boolean copiesAcrossContexts() {
    return false;
  }

  @Override
  public synchronized void copy(
      BackendMemory source,
      long sourceOffset,
      BackendMemory target,
      long targetOffset,
      long bytes) {
    long from = source.handle().address() + sourceOffset;
    var _ = copy(target.handle().address() + targetOffset, from, bytes);
  }

  /**
   * A copy belongs to no queue, so one barrier tells it when to start and another holds the queue
   * until it is done. Returns the ticket of the second.
   */
  private long copy(long target, long source, long bytes) {
    progress.makeRoom(2);
    Signal start = signals.take(1);
    queue.barrier(NO_SIGNAL, start.id);
    try {
      return waitOn(startCopy(target, source, bytes, start));
    } finally {
      progress.hold(start);
    }
  }

  /** Names the GPU as the agent of both sides, since each has to reach both buffers. */
  private Signal startCopy(long target, long source, long bytes, Signal start) {
    MemorySegment gpu = device.agent.handle();
    Signal done = signals.take(1);
    dependencies.set(JAVA_LONG, 0, start.id);
    int status;
    try {
      status =
          (int)
              ASYNC_COPY.invokeExact(target, gpu, source, gpu, bytes, 1, dependencies, done.handle);
    } catch (Throwable e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
    if (status != 0) {
      signals.drop(done);
      throw HsaStatus.failure(status, "hsa_amd_memory_async_copy");
    }
    return done;
  }

  /** Holds the queue until a signal falls, taking over the caller's hold. Returns the ticket. */
  private long waitOn(Signal signal) {
    queue.barrier(signal.id, progress.signal());
    long ticket = progress.count();
    progress.hold(signal);
    return ticket;
  }

  /** ROCr's own fill blocks, is ordered with nothing and takes whole words only. */
  @Override
  public synchronized void fill(BackendMemory target, long offset, long bytes, byte value) {
    long start = target.handle().address() + offset;
    int seedBytes = (int) Math.min(bytes, FILL_SEED_BYTES);
    long seed = kernargs.take(seedBytes, 1, value);
    kernargs.readUntil(copy(start, kernargs.memory().address() + seed, seedBytes));
    for (long done = seedBytes; done < bytes; done *= 2) {
      var _ = copy(start + done, start, Math.min(done, bytes - done));
    }
  }

  @Override
  public synchronized void launch(BackendKernel kernel, KernelCall call) {
    HsaKernel function = (HsaKernel) kernel.in(ForeignRuntime.HSA);
    KernelMetadata metadata = function.metadata;
    long block = kernargs.take(metadata.kernargBytes(), metadata.kernargAlignment(), (byte) 0);
    function.writeArguments(call, queue.handle.address(), kernargs.memory(), block);
    queue.dispatch(function, call, kernargs.memory().address() + block, progress.signal());
    kernargs.readUntil(progress.count());
  }

  @Override
  public BackendEvent newEvent() {
    return new HsaEvent(device, signals);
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
  public void synchronize() {
    Signal reached = mark();
    try {
      signals.awaitZero(reached);
    } finally {
      signals.drop(reached);
    }
  }

  @Override
  public synchronized void release() {
    // The core has waited for the work, but perhaps not for the barrier of an event behind it.
    if (!drained && !signals.isLost()) {
      progress.drain();
      progress.release();
      drained = true;
    }
    queue.release();
    signals.releaseUnlessLost(kernargs::release);
    signals.trim();
  }
}
