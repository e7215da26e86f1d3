package dev.gamboa.internal.recording;

import dev.gamboa.internal.order.Operand;
import dev.gamboa.internal.order.Operation;
import dev.gamboa.internal.order.Timeline;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.HostWait;

/** One recorded operation, with its operands. */
record Step<A extends Operand, B>(Operation<A, B> operation, A first, B second, long value) {
  HostWait hostWait(BackendStream queue) {
    return operation.hostWait(queue, first, second);
  }

  void issue(BackendStream queue) {
    operation.issue(queue, first, second, value);
  }

  void submitTo(Timeline timeline) {
    timeline.submit(operation, first, second, value);
  }
}
