package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.support.Debug;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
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

  private volatile Timeline[] users;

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

  public final boolean isClosed() {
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

  /** Marks this closed, and returns its users, or null if it was closed already. */
  public final Timeline @Nullable [] markClosed() {
    Timeline[] previous = USERS.getAndSet(this, CLOSED);
    Debug.closed(this);
    return previous == CLOSED ? null : previous;
  }
}
