package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.order.Operation.Ending;
import dev.gamboa.internal.order.uses.Conflict;
import dev.gamboa.internal.order.uses.Progress;
import dev.gamboa.internal.order.uses.Trail;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.HostWait;
import dev.gamboa.internal.support.Debug;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One stream's work, in order. Every operation is {@linkplain #submit submitted} here and takes the
 * next position.
 *
 * <p>It goes from open to closing, when new work is refused, to ended, when the driver's stream is
 * no longer touched. One that is {@linkplain Detached detached} may open again before it ends.
 * Positions can be asked about in every state.
 */
public final class Timeline implements Progress {
  /** A stream, as the layers below it see it. */
  public interface Holder {
    Timeline timeline();
  }

  public final BackendStream queue;
  public final ContextState context;
  public final OpenCalls calls = new OpenCalls();

  /** The users of a resource that only this stream has used, shared to save an allocation. */
  final Timeline[] alone = {this};

  final Positions positions = new Positions();
  final @Nullable Object identity;
  final Sharing sharing;
  final Fences fences;

  /** Held across queueing an operation, which keeps its operands from being closed meanwhile. */
  final Object lock = new Object();

  final Trail trail = new Trail(this);

  /** Changes when an operand may have closed, and when another operation becomes the latest. */
  long stamp = 1;

  /** Native code may have queued work on a buffer without a position. */
  volatile boolean hasAnnouncedWork;

  /** The position that the last timed wait gave a fence. */
  volatile long lastTimedWait;

  /** It is among those that its context knows may have work. */
  volatile boolean listed;

  volatile boolean closing;

  /** It is being handed back, so no position may follow its last fence. Guarded by the lock. */
  boolean sealed;

  private final Loss loss;

  /** The operation has had to follow another stream, and so is likely to be followed in turn. */
  private boolean hasTakenOver;

  /** A thread is queueing. Only a hint, for those that would not wait behind it in the driver. */
  private boolean queueing;

  Timeline(ContextState context, BackendStream queue, @Nullable Object identity) {
    this.identity = identity;
    this.context = context;
    this.queue = queue;
    this.loss = context.loss;
    this.sharing = new Sharing(queue, context.loss);
    this.fences = new Fences(queue, positions, sharing, context.loss, context.disposals::add);
  }

  /** Opens a timeline on a new or adopted stream. It holds a reference to the context. */
  public static Timeline open(ContextState context, Supplier<BackendStream> queue) {
    Timeline timeline =
        context.create(() -> new Timeline(context, context.allocating(queue), null));
    context.add(timeline);
    return timeline;
  }

  /** Opens again after a detach. */
  void resume() {
    synchronized (lock) {
      stamp++;
      sharing.setEnded(false);
      fences.returnToStream();
      calls.resume();
      sealed = false;
      closing = false;
    }
  }

  /** Queues an operation, behind whatever other streams do with the same bytes. */
  public <A extends Operand, B> void submit(
      Operation<A, B> operation, A first, B second, long value) {
    prepare(first, second);
    if (operation.hostWait(queue, first, second) != HostWait.NEVER && !isCapturing()) {
      Ordering.runWhenIdle(this, operation, first, second, value);
      return;
    }
    List<Conflict> conflicts = tryToQueue(operation, first, second, value);
    if (conflicts != null) {
      Ordering.overcome(this, conflicts, () -> tryToQueue(operation, first, second, value));
    }
    if (Debug.ON && (operation.ending() == Ending.QUEUED || operation.ending() == Ending.FENCED)) {
      waitIfDebugging();
    }
  }

  void prepare(Operand first, Object second) {
    first.prepareFor(this);
    if (second instanceof Operand operand) {
      operand.prepareFor(this);
    }
  }

  /** Returns null, or else what has kept the operation from being queued. */
  private <A extends Operand, B> @Nullable List<Conflict> tryToQueue(
      Operation<A, B> operation, A first, B second, long value) {
    synchronized (lock) {
      checkOpen();
      long position = positions.lastQueued() + 1;
      try {
        queueing = true;
        if (first.hasStamp(stamp)) {
          trail.repeat(position);
        } else {
          List<Conflict> conflicts = admit(operation, first, second, value, position);
          if (conflicts != null) {
            return List.copyOf(conflicts);
          }
        }
        operation.issue(queue, first, second, value);
        if (operation.ending() == Ending.FENCED) {
          fences.record(position, false, false);
        } else if ((isShared() || hasTakenOver) && needsFenceNow(operation.ending())) {
          hasTakenOver = false;
          fenceQuietly(position);
        }
        return null;
      } catch (DeviceLostException e) {
        throw loss.record(e);
      } finally {
        queueing = false;
        // Only now, since a wait takes all that it sees here to be with the driver.
        publish(position);
      }
    }
  }

  private <A extends Operand, B> @Nullable List<Conflict> admit(
      Operation<A, B> operation, A first, B second, long value, long position) {
    stamp++;
    first.use(this, position);
    if (second instanceof Operand operand) {
      operand.use(this, position);
    }
    operation.touch(trail.next(), first, second, value);
    fenceLatest();
    boolean announced = operation.ending() == Ending.ANNOUNCED;
    if (announced) {
      hasAnnouncedWork = true;
      positions.announce(position);
    }
    long place = announced ? Trail.UNTOLD : position;
    List<Conflict> conflicts = trail.admit(place, operation.ending() != Ending.REPORTED, false);
    if (conflicts != null) {
      hasTakenOver = true;
      conflicts = followFences(conflicts) ? trail.admit(place, true, true) : conflicts;
    }
    if (conflicts == null && trail.isRepeatable()) {
      first.stamp(stamp);
    }
    return conflicts;
  }

  /** Removes conflicts that need only a wait on the device, and tells whether all were such. */
  private boolean followFences(List<Conflict> conflicts) {
    for (int i = 0; i < conflicts.size(); i++) {
      if (!(conflicts.get(i) instanceof Conflict.Earlier(_, Timeline other, long position))
          || other.context != context
          || !other.fences.marks(position)
          || !queue.canFollow(other.queue)
          || isCapturing()
          || other.sharing.hidesFences()
          || !other.fences.order(queue, position)) {
        return false;
      }
      trail.follow(other, position);
    }
    return true;
  }

  /**
   * Another stream should wait for an operation, and not for those after it. So the operation gets
   * a fence before anything else is queued, unless waiting for that comes to the same.
   */
  private void fenceLatest() {
    long position = trail.leaveLatest();
    if (position > 0 && context.hasSeveralStreams() && !fences.marks(position) && mayFence()) {
      fences.record(positions.lastQueued(), false, false);
    }
  }

  /** Native code queues with no warning, and only its own thread can fence a thread's stream. */
  private boolean needsFenceNow(Ending ending) {
    return sharing.owner != null
        || (context.hasSeveralStreams()
            && trail.touchesMemory()
            && (ending == Ending.QUEUED || ending == Ending.REPORTED));
  }

  private boolean mayFence() {
    return (sharing.owner != null || !fences.areTooMany()) && !isCapturing();
  }

  /** The work is queued by now, so a caller who saw this fail would do it twice. */
  private void fenceQuietly(long position) {
    try {
      if (mayFence()) {
        fences.record(position, false, false);
      }
    } catch (DeviceException e) {
      // Whoever needs the fence records it, and a loss has been recorded.
    }
  }

  private void publish(long position) {
    positions.queue(position);
    if (!listed) {
      context.noteWork(this);
    }
  }

  /** Makes an operation throw its own failure. An event, unlike {@code clFinish}, tells of one. */
  public void waitIfDebugging() {
    if (Debug.ON && !isCapturing()) {
      Waits.await(this, mark());
    }
  }

  /** Returns what native code needs to queue work on this stream. */
  public CallerScope callerScope() {
    Set<ForeignRuntime> runtimes = queue.traits().runtimes();
    return context.backend.callerScope(runtimes.isEmpty() ? null : runtimes.iterator().next());
  }

  /**
   * A position that is sure to be told of.
   *
   * @param held its fence, if that was kept; give it to {@link #drop}
   */
  public record Event(long position, @Nullable Fence held) {}

  public Event recordEvent(boolean keepsFence) {
    synchronized (lock) {
      checkOpen();
      refuseIfCapturing("record an event");
      long position = positions.lastQueued() + 1;
      try {
        Fence fence = fences.record(position, true, keepsFence);
        return new Event(position, keepsFence ? fence : null);
      } finally {
        // Only now, or another thread's wait would take the event to be complete.
        publish(position);
      }
    }
  }

  /** Holds the fence of an {@link Event} until {@link #drop}; null if it has been reached. */
  public @Nullable Fence holdUnlessReached(long position) {
    synchronized (fences) {
      return hasReached(position) ? null : fences.hold(position);
    }
  }

  public void drop(Fence fence) {
    fences.drop(fence);
  }

  /** Gives a position to work that the driver may have. Needs the lock. */
  long takeEmptyPosition() {
    publish(positions.lastQueued() + 1);
    return positions.lastQueued();
  }

  /**
   * Returns a position behind all the work queued so far, native code's too, having waited out any
   * operation that was half queued. Closing a resource takes one on each of its users.
   */
  public long mark() {
    synchronized (lock) {
      stamp++;
      if (!isShared() || sealed || fences.hasEnded()) {
        return positions.lastQueued();
      }
      if (!sharing.isOfThisThread()) {
        // Only the stream's thread can put a fence behind native code's work, when it next comes.
        return positions.lastQueued() + (hasAnnouncedWork ? 1 : 0);
      }
      long position = takeEmptyPosition();
      if (sharing.owner != null) {
        fenceQuietly(position);
      }
      return position;
    }
  }

  /** Makes the user's next wait note that it has seen a position. For {@link Operand#use}. */
  public void awaitSeen(long position) {
    positions.awaitSeen(position);
  }

  /** Records a fence for a position, unless it has one or needs none. */
  public void fence(long position) {
    if (hasReached(position) || (fences.marks(position) && !sharing.hidesFences())) {
      return;
    }
    if (position > positions.lastQueued() || sharing.owner != null) {
      // Waits out the operation, and on a thread's own stream its fence too.
      synchronized (lock) {
        if (fences.marks(position) && !sharing.isOfThisThread()) {
          return;
        }
      }
    }
    sharing.checkThread();
    recordFence();
  }

  /** Needs no lock, since all that has a position is with the driver. */
  private void recordFence() {
    if (fences.enterStream()) {
      try {
        refuseIfCapturing("wait for earlier work, or use its buffers on another stream,");
        fences.record(positions.lastQueued(), false, false);
      } finally {
        synchronized (fences) {
          fences.exits++;
        }
      }
    }
  }

  /** Returns whether a fence can be had for an unreached position. */
  private boolean canFence() {
    return !fences.hasEnded() && !loss.hasHappened() && !isCapturing();
  }

  /** Returns whether {@link Waits#follow} can leave the waiting to the device. */
  public boolean canFollow(Timeline other, long position) {
    return other == this
        || (queue.canFollow(other.queue)
            && other.canFence()
            && (other.sharing.isOfThisThread() || other.fences.marks(position)));
  }

  /** Asks the driver whether a position is reached. It waits neither for work nor for the lock. */
  public boolean poll(long position) {
    if (!hasReached(position) && canFence()) {
      if (!fences.marks(position) && !queueing && position <= positions.lastQueued()) {
        recordFence();
      }
      refresh();
    }
    return hasReached(position);
  }

  /** Asks the driver which of the recorded fences have completed. */
  public void refresh() {
    fences.refresh();
  }

  @Override
  public boolean hasReached(long position) {
    return positions.hasReached(position);
  }

  /** Tells of positions up to the latest given to {@link #awaitSeen}. */
  public boolean hasSeen(long position) {
    return positions.hasSeen(position);
  }

  /** Throws if a position never was reached, or there is no telling any more when it will be. */
  public void checkReachable(long position) {
    positions.checkReachable(position);
  }

  public long lastQueued() {
    return positions.lastQueued();
  }

  /** Returns whether work of the library's is not known to be complete. */
  public boolean hasPendingWork() {
    return positions.hasPendingWork();
  }

  /** Returns whether no position on this timeline can matter any more. */
  public boolean isFinished() {
    return positions.isFinished();
  }

  /** Returns whether it was closed during a capture, with work that may still be running. */
  boolean isAbandoned() {
    return fences.hasEnded() && !isFinished();
  }

  /** Notes that native code is being given the stream's handle. */
  public void share() {
    if (!isShared()) {
      synchronized (lock) {
        stamp++;
        var _ = trail.next();
        long position = trail.leaveLatest();
        if (position > 0 && context.hasSeveralStreams() && !closing && !fences.marks(position)) {
          fenceQuietly(positions.lastQueued());
        }
        sharing.begin();
      }
    }
  }

  public boolean isShared() {
    return sharing.isShared();
  }

  public boolean isCapturing() {
    return sharing.isCapturing();
  }

  public void refuseIfCapturing(String operation) {
    if (isCapturing()) {
      throw new IllegalStateException(
          "Cannot "
              + operation
              + " while the stream is being captured into a graph; only launch, replay, call,"
              + " fill, borrow, view and buffer-to-buffer copy are allowed");
    }
  }

  public boolean isClosing() {
    return closing;
  }

  public void checkThread() {
    sharing.checkThread();
  }

  /** Checks that this thread can queue work here. */
  public void checkOpen() {
    if (closing) {
      throw new IllegalStateException("The stream is closed");
    }
    sharing.checkThread();
    loss.check();
  }

  @Override
  public String toString() {
    return "stream on " + context.device;
  }
}
