package dev.gamboa.internal.order;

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
    /** It has run. Only for {@link Timeline#submitIfIdle}. */
    COMPLETE,
    /** It only orders other work, so {@code gamboa.debug} does not wait for it. */
    ORDERED
  }

  /** Makes the driver call, under the timeline's lock. */
  void issue(BackendStream queue, A first, B second, long value);

  default HostWait hostWait(BackendStream queue, A first, B second) {
    return HostWait.NEVER;
  }

  default Ending ending() {
    return Ending.QUEUED;
  }
}
