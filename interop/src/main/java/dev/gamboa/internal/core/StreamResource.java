package dev.gamboa.internal.core;

import dev.gamboa.device.DeviceLostException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Something that queued work uses, and that knows which streams those are.
 *
 * <p>An operation first {@linkplain #admit admits} its stream, then takes that stream's lock and
 * {@linkplain #checkOpen checks} again. Closing {@linkplain #seal seals} the set and passes through
 * each user's lock. So either the operation sees the seal, or the closer sees the operation, and an
 * operation on a stream already admitted needs no atomic instruction of its own.
 */
@SuppressWarnings("ReferenceEquality") // One particular array means closed.
abstract class StreamResource {
  static final Timeline[] NO_USERS = {};
  private static final Timeline[] CLOSED = {};
  private static final VarHandle USERS;

  static {
    try {
      USERS = MethodHandles.lookup().findVarHandle(StreamResource.class, "users", Timeline[].class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private volatile Timeline[] users;

  @SuppressWarnings("NullAway.Init") // Set through the handle, to spare a fence on the pool's path.
  StreamResource(Timeline[] users) {
    USERS.setRelease(this, users);
  }

  /** Returns what this is, for messages. */
  abstract String noun();

  /** Prepares a stream that is about to use this for the first time. Called with no lock. */
  void beforeFirstUse(CoreStream stream) {}

  final boolean isClosed() {
    return users == CLOSED;
  }

  void checkOpen() {
    if (isClosed()) {
      throw new IllegalStateException("The " + noun() + " is closed");
    }
  }

  final void admit(CoreStream stream) {
    if (!contains(users, stream.timeline)) {
      checkOpen();
      beforeFirstUse(stream);
      add(stream.timeline);
    }
  }

  private void add(Timeline timeline) {
    while (true) {
      Timeline[] current = users;
      checkOpen();
      if (contains(current, timeline)) {
        return;
      }
      Timeline[] next = new Timeline[current.length + 1];
      int count = 0;
      for (Timeline user : current) {
        if (!user.isFinished()) {
          next[count++] = user;
        }
      }
      next[count++] = timeline;
      if (USERS.compareAndSet(this, current, Arrays.copyOf(next, count))) {
        return;
      }
    }
  }

  private static boolean contains(Timeline[] timelines, Timeline timeline) {
    for (Timeline candidate : timelines) {
      if (candidate == timeline) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether this is open, was allocated on a stream, and has been used on no other. */
  final boolean isOnlyOn(Timeline timeline) {
    return users == timeline.alone;
  }

  final void refuseIfCaptured(String operation) {
    for (Timeline user : users) {
      try {
        user.refuseIfCapturing(operation);
      } catch (DeviceLostException e) {
        // The capture went with the device, and closing has to go on.
      }
    }
  }

  /** Marks this closed, and returns its users, or null if it was closed already. */
  final Timeline @Nullable [] seal() {
    Timeline[] previous = (Timeline[]) USERS.getAndSet(this, CLOSED);
    Debug.closed(this);
    return previous == CLOSED ? null : previous;
  }
}
