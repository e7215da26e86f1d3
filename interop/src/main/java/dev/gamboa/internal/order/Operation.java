package dev.gamboa.internal.order;

import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;

/**
 * One kind of work, for {@link Timeline#submit}. It is a constant and its operands are passed
 * beside it, so that submitting makes no garbage.
 *
 * @param <B> an {@link Operand} too, or anything else that the driver call needs
 */
@FunctionalInterface
public interface Operation<A extends Operand, B> {
  /** Stands for a second operand that an operation does not have. */
  Object NOTHING = new Object();

  /** What holds when {@link #issue} has returned. */
  enum Ending {
    QUEUED,
    /** It is queued, and someone is going to wait for it alone, so it gets a fence. */
    FENCED,
    /** It only orders other work, so {@code gamboa.debug} does not wait for it. */
    ORDERED,
    /** Native code is going to queue the work, at some time that nobody will tell. */
    ANNOUNCED,
    /** Native code has queued the work already. */
    REPORTED
  }

  /** Makes the driver call: under the timeline's lock, unless the driver waits in it. */
  void issue(BackendStream queue, A first, B second, long value);

  /** Adds the bytes that it reads and writes, by which it is ordered with other streams. */
  default void touch(Footprint footprint, A first, B second, long value) {}

  default HostWait hostWait(BackendStream queue, A first, B second) {
    return HostWait.NEVER;
  }

  default Ending ending() {
    return Ending.QUEUED;
  }
}
