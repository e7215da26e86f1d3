package dev.gamboa.internal.backend.cudalike;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.common.GrowingScratch;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory.Place;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.Rows;
import dev.gamboa.internal.support.Carriers;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calls that CUDA and HIP both have, for one context. Each method is one driver call with its
 * status checked, and all but the first six need that context {@linkplain #enter entered}.
 *
 * <p>The context is a property of the system thread, so a virtual thread must not {@linkplain
 * Carriers#mayMove be able to move} between entering and leaving. Hot paths test for that
 * themselves in place of using {@link #call}, whose lambda would be garbage.
 *
 * <p>A {@code cell} is 8 bytes of scratch memory for an out-parameter.
 */
public abstract class Driver {
  /** Both vendors number the stream capture modes alike. */
  protected static final int CAPTURE_MODE_RELAXED = 2;

  private static final int MODE_UNCHANGED = -1;

  final SpareEvents spareEvents = new SpareEvents();

  /** Makes the context current, and returns what {@link #leave} needs to undo that. */
  protected abstract int enter();

  /**
   * Restores the thread's context. It does not throw, since the call before it has taken effect.
   */
  protected abstract void leave(int token);

  /** Notes that a foreign context has gone back to its owner. */
  protected void release() {}

  /** Does what {@link BackendContext#callerScope} describes. */
  protected abstract CallerScope callerScope();

  /** Swaps the thread's capture mode with the one in the cell, and returns whether it could. */
  protected abstract boolean exchangeCaptureMode(MemorySegment cell);

  /** Returns whether streams of this driver can wait for events, and copy memory, of another. */
  protected abstract boolean isSameRuntime(Driver other);

  /** Creates a stream that does not order itself against the default stream. */
  protected abstract MemorySegment createStream(MemorySegment cell);

  /** Does the same, with the highest priority. */
  protected abstract MemorySegment createUrgentStream(MemorySegment cell);

  protected abstract void destroyStream(MemorySegment stream);

  protected abstract void synchronizeStream(MemorySegment stream);

  protected abstract void synchronizeContext();

  /** Enters the context itself, if the stream needs that. */
  protected abstract boolean isCapturing(MemorySegment stream, MemorySegment cell);

  /**
   * Returns what tells a created stream from an earlier one with the same handle and unfinished
   * work, or null if nothing does. It needs no context, and would spoil a capture of the stream.
   */
  protected abstract @Nullable Long idOf(MemorySegment stream, MemorySegment cell);

  protected abstract MemorySegment createEvent(boolean timing, MemorySegment cell);

  protected abstract void destroyEvent(MemorySegment event);

  protected abstract void recordEvent(MemorySegment event, MemorySegment stream);

  /** Records an event that has to work whatever the stream's owner does with it afterwards. */
  protected void recordOnAdopted(MemorySegment event, MemorySegment stream) {
    recordEvent(event, stream);
  }

  protected abstract void waitForEvent(MemorySegment stream, MemorySegment event);

  /** Needs no context. */
  protected abstract boolean queryEvent(MemorySegment event);

  protected abstract void synchronizeEvent(MemorySegment event);

  protected abstract float elapsedMillis(
      MemorySegment start, MemorySegment end, MemorySegment cell);

  protected abstract long allocate(long bytes, MemorySegment cell);

  protected abstract long allocateManaged(long bytes, MemorySegment cell);

  protected abstract void free(long address);

  protected abstract long freeMemoryBytes(MemorySegment cell);

  /**
   * Links the frees and unloads. They run in the background, perhaps after the application has
   * closed the class loader that would have to supply them.
   */
  protected abstract void linkReleases();

  /** Allocates pinned memory that every context can use and kernels can reach. */
  protected abstract long allocatePinned(long bytes, MemorySegment cell);

  protected abstract void freePinned(long address);

  /**
   * Returns what the driver knows of an address, or null if it is none of the driver's. Needs no
   * context.
   */
  protected abstract @Nullable KnownMemory lookUp(long address);

  /** Returns whether an address is in a reserved range, which may go on past its allocation. */
  protected boolean isMappedInPieces(long address) {
    return false;
  }

  protected abstract void register(MemorySegment segment);

  /** Returns whether kernels can use any host memory at its own address, unregistered. */
  protected abstract boolean reachesPageableMemory();

  /** Lets this context reach the memory of another on a different card, if the cards can. */
  protected abstract void enablePeerAccess(Driver peer, MemorySegment cell);

  protected abstract void unregister(long address);

  protected abstract long deviceAddressOf(long hostAddress, MemorySegment cell);

  protected abstract void copy(long target, long source, long bytes, MemorySegment stream);

  protected abstract void read(MemorySegment target, long source, long bytes, MemorySegment stream);

  /** Does what {@link BackendStream#copyRows} describes. */
  protected boolean copyRows(
      Rows source, Rows target, long width, long rows, MemorySegment stream) {
    return false;
  }

  protected abstract void fill(long target, byte value, long bytes, MemorySegment stream);

  protected abstract void fillInts(long target, int value, long count, MemorySegment stream);

  /** Does what {@link BackendStream.Joint#launchJointly} describes. */
  protected abstract void launchJointly(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch);

  /** Queues a kernel. The scratch memory is the stream's, for a driver that packs arguments. */
  protected abstract void launch(
      BackendKernel kernel, KernelCall call, MemorySegment stream, GrowingScratch scratch);

  /** Does what {@link BackendStream#waitToCopy} describes, for memory that the driver knows. */
  protected abstract HostWait waitToCopy(Place one, Place other);

  protected abstract HostWait waitToFill(Place target);

  /** Refuses a fill that the graph of someone else's capture would get wrong. */
  protected void checkCapturedFill(Place target, MemorySegment stream, MemorySegment cell) {}

  /** Does what {@link BackendStream.Capturable#keepsEventsDuringCapture} describes. */
  protected abstract boolean keepsEventsDuringCapture();

  /** Does what {@link BackendStream.Traits#canBlockOnEvents} describes. */
  protected abstract boolean canBlockOnEvents();

  /** Returns whether the driver has the graph calls below. */
  protected abstract boolean hasGraphs();

  /** Starts a capture in relaxed mode. Even so, a wait for the whole device spoils it. */
  protected abstract void beginCapture(MemorySegment stream);

  protected abstract MemorySegment endCapture(MemorySegment stream, MemorySegment cell);

  /** Returns the node that a capturing stream's next one would follow, or 0 at first. */
  protected abstract long latestNode(MemorySegment stream, Arena arena);

  protected boolean updatesNodes() {
    return true;
  }

  /** Returns how many updates of its nodes a graph should get in its life. */
  protected long updatesPerGraph() {
    return Long.MAX_VALUE;
  }

  protected abstract void updateNode(
      MemorySegment executable,
      MemorySegment node,
      BackendKernel kernel,
      KernelCall call,
      Arena arena);

  protected abstract MemorySegment instantiateGraph(MemorySegment graph, MemorySegment cell);

  protected abstract void destroyGraph(MemorySegment graph);

  protected abstract void launchGraph(MemorySegment executable, MemorySegment stream);

  protected abstract void destroyExecutable(MemorySegment executable);

  /**
   * Enters the context for a call that allocates or waits. While any thread captures in global
   * mode, such a call would ruin that capture unless this thread's mode is relaxed.
   */
  final long enterRelaxed(MemorySegment cell) {
    int token = enter();
    return (long) relax(cell) << Integer.SIZE | Integer.toUnsignedLong(token);
  }

  final void leaveRelaxed(long state, MemorySegment cell) {
    restoreMode((int) (state >> Integer.SIZE), cell);
    leave((int) state);
  }

  final int relax(MemorySegment cell) {
    cell.set(JAVA_INT, 0, CAPTURE_MODE_RELAXED);
    return exchangeOrRetry(cell) ? cell.get(JAVA_INT, 0) : MODE_UNCHANGED;
  }

  final void restoreMode(int mode, MemorySegment cell) {
    if (mode != MODE_UNCHANGED) {
      cell.set(JAVA_INT, 0, mode);
      exchangeOrRetry(cell);
    }
  }

  private boolean exchangeOrRetry(MemorySegment cell) {
    boolean exchanged = exchangeCaptureMode(cell);
    return exchanged || exchangeCaptureMode(cell);
  }

  /** Makes calls off the hot paths, in the context. They must not lock, log or park. */
  public final <T> T call(Function<MemorySegment, T> calls) {
    if (Carriers.mayMove()) {
      return Carriers.briefly(() -> call(calls));
    }
    MemorySegment cell = Scratch.ofThread();
    long state = enterRelaxed(cell);
    try {
      return calls.apply(cell);
    } finally {
      leaveRelaxed(state, cell);
    }
  }

  /** Does the same for calls that neither allocate nor wait, which saves two driver calls. */
  public final <T extends @Nullable Object> T ask(Function<MemorySegment, T> calls) {
    if (Carriers.mayMove()) {
      return Carriers.<T>briefly(() -> ask(calls));
    }
    int token = enter();
    try {
      return calls.apply(Scratch.ofThread());
    } finally {
      leave(token);
    }
  }

  public final void run(Runnable calls) {
    var _ =
        call(
            cell -> {
              calls.run();
              return cell;
            });
  }

  /** Reads the node that a capture's next work follows, or the sum of them if there are several. */
  protected static long onlyNode(MemorySegment list, MemorySegment count) {
    long sum = 0;
    for (long i = 0; i < count.get(JAVA_LONG, 0); i++) {
      sum += Segments.ALL_MEMORY.get(JAVA_LONG, list.get(JAVA_LONG, 0) + i * Long.BYTES);
    }
    return sum;
  }

  /** Returns the highest priority of a range that a call left in a cell, the lowest first. */
  protected static int highestPriorityIn(MemorySegment cell, ForeignRuntime runtime) {
    int highest = cell.get(JAVA_INT, Integer.BYTES);
    if (highest == cell.get(JAVA_INT, 0)) {
      throw new UnavailableException(runtime, "This device has no stream priorities");
    }
    return highest;
  }

  /** Reads the handle that a call left in a cell. */
  protected static MemorySegment handleIn(MemorySegment cell) {
    return MemorySegment.ofAddress(cell.get(JAVA_LONG, 0));
  }
}
