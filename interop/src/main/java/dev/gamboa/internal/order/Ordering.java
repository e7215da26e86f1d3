package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.order.uses.Conflict;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.order.uses.Trail;
import dev.gamboa.internal.order.uses.Transfer;
import dev.gamboa.internal.order.uses.Uses;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.Pauses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * Puts an operation behind what other streams do with the same bytes, and runs the operations that
 * wait in the driver. Whatever it waits for, it holds no stream's lock.
 */
public final class Ordering {
  /** Finding that memory is private, and then whom to follow, takes two tries. */
  private static final int TRIES_BEFORE_CLAIM = 2;

  /** For a native call to return, which may compile kernels, but may also wait for this thread. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Held by the one thread that has claims. */
  private static final Object CLAIMING = new Object();

  /** An operation that the driver may wait in, made sure to have run when it returns. */
  private record Finished<A extends Operand, B>(Operation<A, B> operation)
      implements Operation<A, B> {
    @Override
    public void issue(BackendStream queue, A first, B second, long value) {
      Daemons.runWaiting(
          () -> {
            operation.issue(queue, first, second, value);
            queue.synchronize();
          });
    }

    @Override
    public void touch(Footprint footprint, A first, B second, long value) {
      operation.touch(footprint, first, second, value);
    }
  }

  private Ordering() {}

  /** Removes conflicts until an attempt meets none. */
  static void overcome(
      Timeline timeline, List<Conflict> first, Supplier<@Nullable List<Conflict>> attempt) {
    List<Conflict> conflicts = first;
    for (int tries = 0;
        conflicts != null && (tries < TRIES_BEFORE_CLAIM || Transfer.IN_CALL.isBound());
        tries++) {
      removeAll(timeline, conflicts);
      conflicts = attempt.get();
    }
    if (conflicts == null) {
      return;
    }
    // Another thread keeps queueing work on these bytes, and may never stop.
    List<Uses> claimed = new ArrayList<>();
    synchronized (CLAIMING) {
      try {
        for (; conflicts != null; conflicts = attempt.get()) {
          for (Conflict conflict : conflicts) {
            claimed.add(conflict.uses());
            conflict.uses().claimant = Thread.currentThread();
          }
          removeAll(timeline, conflicts);
        }
      } finally {
        claimed.forEach(uses -> uses.claimant = null);
      }
    }
  }

  private static void removeAll(Timeline timeline, List<Conflict> conflicts) {
    for (Conflict conflict : conflicts) {
      if (conflict instanceof Conflict.Earlier earlier) {
        follow(timeline, (Timeline) earlier.stream(), earlier.position());
      } else if (conflict instanceof Conflict.Untold untold) {
        follow(timeline, (Timeline) untold.stream(), tell(untold));
      } else {
        clear(conflict);
      }
    }
  }

  private static void clear(Conflict conflict) {
    if (conflict instanceof Conflict.Private owned) {
      Timeline home = (Timeline) owned.stream();
      synchronized (home.lock) {
        home.stamp++;
        home.trail.share(owned.uses());
      }
    } else if (conflict instanceof Conflict.Copying copying) {
      awaitEnd(copying.transfer(), copying.run());
    }
  }

  private static void awaitEnd(Transfer transfer, long run) {
    long start = System.nanoTime();
    Pauses.until(
        () -> {
          Thread caller = transfer.caller;
          boolean over = transfer.run != run;
          Validate.validState(
              over || caller == null || System.nanoTime() - start < PATIENCE.toNanos(),
              "This work has waited %s s for a native call on %s that names the same bytes. If that call waits for this work, give one of them an unordered() view",
              PATIENCE.toSeconds(),
              caller);
          return over;
        });
  }

  /** Gives native code's work a position, and returns that. */
  private static long tell(Conflict.Untold work) {
    Timeline timeline = (Timeline) work.stream();
    synchronized (timeline.lock) {
      long position = timeline.mark();
      timeline.trail.tell(work, position);
      return position;
    }
  }

  /** Orders a timeline after a position of another, whatever has become of that one. */
  public static void follow(Timeline timeline, Timeline other, long position) {
    synchronized (timeline.lock) {
      if (timeline == other || timeline.trail.isBehind(other, position)) {
        return;
      }
    }
    try {
      if (!other.isAbandoned()) {
        Waits.follow(timeline, other, position);
      } else if (other.fences.marks(position)) {
        // It has a fence, so it was real work and not a node of the owner's graph.
        other.checkReachable(position);
      }
    } catch (DeviceLostException e) {
      // Another device's loss is for its own streams to report.
      timeline.context.loss.check();
      Waits.awaitStop(other);
    }
    synchronized (timeline.lock) {
      timeline.trail.follow(other, position);
    }
  }

  /** Orders a timeline as an operation would need, without queueing that. */
  public static <A extends Operand, B> void prepare(
      Timeline timeline, Operation<A, B> operation, A first, B second, long value) {
    timeline.prepare(first, second);
    Supplier<@Nullable List<Conflict>> attempt =
        () -> {
          synchronized (timeline.lock) {
            Footprint footprint = timeline.trail.next();
            operation.touch(footprint, first, second, value);
            return timeline.trail.check(footprint);
          }
        };
    List<Conflict> conflicts = attempt.get();
    if (conflicts != null) {
      overcome(timeline, conflicts, attempt);
    }
  }

  /** Waits until the host, or a stream that nobody has told of, can touch some bytes. */
  public static void awaitOnHost(Footprint footprint) {
    Trail host = new Trail(_ -> true);
    // The first pass may only find out that the memory is private.
    for (int pass = 0; pass < TRIES_BEFORE_CLAIM; pass++) {
      List<Conflict> conflicts = Objects.requireNonNullElse(host.check(footprint), List.of());
      for (Conflict conflict : conflicts) {
        if (conflict instanceof Conflict.Earlier(_, Timeline other, long position)) {
          if (!other.isAbandoned()) {
            Waits.await(other, position);
          }
        } else if (conflict instanceof Conflict.Untold(_, Timeline other, _, _)) {
          if (!other.isAbandoned()) {
            Waits.await(other, other.mark());
          }
        } else if (conflict instanceof Conflict.Claimed(Uses uses)) {
          Pauses.until(() -> uses.claimant == null);
          pass--;
        } else {
          clear(conflict);
        }
      }
    }
  }

  /** CUDA and HIP may keep a lock of their own while they wait, so earlier work goes first. */
  static <A extends Operand, B> void runWhenIdle(
      Timeline timeline, Operation<A, B> operation, A first, B second, long value) {
    timeline.checkOpen();
    prepare(timeline, operation, first, second, value);
    Waits.drain(timeline, false);
    runToItsEnd(timeline, new Finished<>(operation), first, second, value);
  }

  /**
   * Runs an operation that returns when it and all before it have run, so with no lock and no
   * position. Its operands are held meanwhile.
   */
  public static <A extends Operand, B> void runToItsEnd(
      Timeline timeline, Operation<A, B> operation, A first, B second, long value) {
    Operand other = second instanceof Operand operand ? operand : Operand.NONE;
    timeline.prepare(first, other);
    first.hold();
    try {
      other.hold();
      try {
        transfer(timeline, operation, first, second, value);
      } finally {
        other.letGo();
      }
    } finally {
      first.letGo();
    }
  }

  /**
   * Runs the user's code, and keeps other threads' streams off the bytes that it queues work on.
   */
  public static <A extends Operand, T extends @Nullable Object, X extends Throwable> T duringCall(
      Timeline timeline,
      Operation<A, Object> use,
      A operand,
      ScopedValue.CallableOp<? extends T, X> body)
      throws X {
    Transfer transfer = begin(timeline, use, operand, Operation.NOTHING, 0);
    try {
      transfer.caller = Thread.currentThread();
      return ScopedValue.where(Transfer.IN_CALL, true).call(body);
    } finally {
      transfer.caller = null;
      transfer.run = 0;
    }
  }

  private static <A extends Operand, B> void transfer(
      Timeline timeline, Operation<A, B> operation, A first, B second, long value) {
    Transfer transfer = begin(timeline, operation, first, second, value);
    try {
      long position = timeline.lastQueued();
      operation.issue(timeline.queue, first, second, value);
      if (!timeline.hasReached(position)) {
        synchronized (timeline.fences) {
          timeline.fences.reach(position, false);
        }
      }
    } catch (DeviceException e) {
      // It may have been queued all the same.
      synchronized (timeline.lock) {
        var _ = timeline.takeEmptyPosition();
      }
      throw e instanceof DeviceLostException lost ? timeline.context.loss.record(lost) : e;
    } finally {
      transfer.run = 0;
    }
  }

  private static <A extends Operand, B> Transfer begin(
      Timeline timeline, Operation<A, B> operation, A first, B second, long value) {
    List<Conflict> conflicts;
    synchronized (timeline.lock) {
      Transfer transfer = timeline.trail.idleTransfer();
      conflicts = tryToBegin(timeline, transfer, operation, first, second, value);
      if (conflicts == null) {
        return transfer;
      }
    }
    Transfer[] begun = new Transfer[1];
    overcome(
        timeline,
        conflicts,
        () -> {
          synchronized (timeline.lock) {
            begun[0] = timeline.trail.idleTransfer();
            return tryToBegin(timeline, begun[0], operation, first, second, value);
          }
        });
    return begun[0];
  }

  private static <A extends Operand, B> @Nullable List<Conflict> tryToBegin(
      Timeline timeline, Transfer idle, Operation<A, B> operation, A first, B second, long value) {
    timeline.checkOpen();
    timeline.stamp++;
    operation.touch(timeline.trail.next(), first, second, value);
    return timeline.trail.begin(idle);
  }
}
