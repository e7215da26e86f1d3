package dev.gamboa.internal.order;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.support.Debug;
import dev.gamboa.internal.support.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * An operand that can be closed, and that knows which timelines have used it.
 *
 * <p>An operation first adds its timeline to the users, then takes that timeline's lock and checks
 * that this is still open. Closing takes the users away and passes through each one's lock. So
 * either the operation sees the close, or the closer sees the operation, and an operation on a
 * known user needs no atomic instruction of its own.
 */
@SuppressWarnings("ReferenceEquality") // One particular array means closed.
public abstract class StreamResource extends Operand {
  private static final Timeline[] NO_USERS = {};
  private static final Timeline[] CLOSED = {};

  private static final AtomicReferenceFieldUpdater<StreamResource, Timeline[]> USERS =
      AtomicReferenceFieldUpdater.newUpdater(StreamResource.class, Timeline[].class, "users");

  /** What is held for the user's code that is running. */
  private static final ScopedValue<StreamResource[]> HELD = ScopedValue.newInstance();

  private volatile Timeline[] users;
  private volatile @Nullable Holds holds;

  /**
   * @param first the timeline that it is made on, if any
   */
  @SuppressWarnings(
      "NullAway.Init") // Set through the updater, to spare a fence on the pool's path.
  protected StreamResource(@Nullable Timeline first) {
    USERS.lazySet(this, first == null ? NO_USERS : first.alone);
  }

  /** Returns what this is, for messages. */
  protected abstract String noun();

  /** Prepares a timeline that is about to use this for the first time. Called with no lock. */
  protected void beforeFirstUse(Timeline timeline) {}

  public boolean isClosed() {
    return users == CLOSED;
  }

  public void checkOpen() {
    if (isClosed()) {
      throw new IllegalStateException("The " + noun() + " is closed");
    }
  }

  @Override
  public void prepareFor(Timeline timeline) {
    Timeline[] current = users;
    if (current != timeline.alone && !isAmong(current, timeline)) {
      addUser(timeline);
    }
  }

  @Override
  public void use(Timeline timeline, long position) {
    checkOpen();
  }

  private void addUser(Timeline timeline) {
    checkOpen();
    beforeFirstUse(timeline);
    Timeline[] current;
    do {
      current = users;
      checkOpen();
    } while (!isAmong(current, timeline)
        && !USERS.compareAndSet(this, current, with(current, timeline)));
  }

  private static Timeline[] with(Timeline[] users, Timeline timeline) {
    List<Timeline> next = new ArrayList<>(List.of(users));
    next.removeIf(Timeline::isFinished);
    next.add(timeline);
    return next.toArray(NO_USERS);
  }

  private static boolean isAmong(Timeline[] timelines, Timeline timeline) {
    for (Timeline candidate : timelines) {
      if (candidate == timeline) {
        return true;
      }
    }
    return false;
  }

  public final void refuseIfCaptured(String operation) {
    for (Timeline user : users) {
      try {
        user.refuseIfCapturing(operation);
      } catch (DeviceLostException e) {
        // The capture went with the device, and closing has to go on.
      }
    }
  }

  /** Returns the work queued so far by this resource's users, or null if it has been closed. */
  protected final @Nullable Backlog backlog() {
    Timeline[] current = users;
    return current == CLOSED ? null : Backlog.behind(current);
  }

  /** Notes, late, that all its users' work so far has touched some memory that is not private. */
  protected final void noteEarlierUses(Footprint footprint) {
    for (Timeline user : users) {
      synchronized (user.lock) {
        user.stamp++;
        user.trail.enter(footprint, user.lastQueued());
      }
    }
  }

  protected final void seeUsersFinish() {
    Backlog.see(users);
  }

  /** Marks this closed, and returns its users, or null if it was closed already. */
  public final Timeline @Nullable [] markClosed() {
    Timeline[] previous = USERS.getAndSet(this, CLOSED);
    Debug.closed(this);
    if (wasEverHeld()) {
      // The release may be put off, but a prepared launch has to learn of the close now.
      var _ = Backlog.behind(previous);
    }
    return previous == CLOSED ? null : previous;
  }

  @Override
  public void hold() {
    Holds all = holds != null ? holds : firstHolds();
    all.add();
    if (isClosed()) {
      all.remove();
      checkOpen();
    }
  }

  private synchronized Holds firstHolds() {
    Holds all = holds != null ? holds : new Holds();
    holds = all;
    return all;
  }

  @Override
  public void letGo() {
    requireNonNull(holds).remove();
  }

  public final boolean wasEverHeld() {
    return holds != null;
  }

  public final boolean isHeldByThisThread() {
    return HELD.isBound() && ArrayUtils.contains(HELD.get(), this);
  }

  /** Runs the rest of a close now, or when the last hold ends. It follows {@link #markClosed}. */
  public final void whenNotHeld(Runnable release) {
    Holds all = holds;
    if (all == null) {
      release.run();
    } else {
      all.atEnd(release);
    }
  }

  /** Holds some resources while the user's code runs. */
  public static <T extends @Nullable Object, X extends Throwable> T holding(
      StreamResource[] resources, ScopedValue.CallableOp<? extends T, X> body) throws X {
    int held = 0;
    try {
      for (; held < resources.length; held++) {
        resources[held].hold();
      }
      return ScopedValue.where(
              HELD, ArrayUtils.addAll(HELD.orElse(new StreamResource[0]), resources))
          .call(body);
    } finally {
      letGo(resources, held);
    }
  }

  /** A close that was put off may fail, which must keep no other from its end. */
  private static void letGo(StreamResource[] resources, int count) {
    for (int i = 0; i < count; i++) {
      try {
        resources[i].letGo();
      } catch (DeviceException e) {
        Log.warnLater("A close that waited for a native call failed: " + e.getMessage());
      }
    }
  }
}
