package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.spi.BackendStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether native code has a stream's handle. From then on the stream may hold work that has no
 * position, or be captured into a graph.
 */
final class Sharing {
  /** The one thread that may touch the stream, if there is one. */
  final @Nullable Thread owner;

  private final BackendStream.@Nullable Capturable capturable;
  private final Loss loss;
  private volatile boolean shared;
  private boolean ended;

  Sharing(BackendStream queue, Loss loss) {
    this.capturable = queue instanceof BackendStream.Capturable stream ? stream : null;
    this.owner = queue.owner();
    this.loss = loss;
  }

  void begin() {
    shared = true;
  }

  /** While it has ended, the driver's stream is not asked. */
  synchronized void setEnded(boolean ended) {
    this.ended = ended;
  }

  boolean isShared() {
    return shared;
  }

  boolean isOfThisThread() {
    return owner == null || owner.equals(Thread.currentThread());
  }

  void checkThread() {
    if (!isOfThisThread()) {
      throw new IllegalStateException(
          "This is the per-thread default stream of %s, which %s cannot use; its events and futures work from any thread"
              .formatted(owner, Thread.currentThread()));
    }
  }

  boolean isCapturing() {
    return shared && capturable != null && isOfThisThread() && ask(capturable);
  }

  private synchronized boolean ask(BackendStream.Capturable stream) {
    try {
      return !ended && stream.isCapturing();
    } catch (DeviceLostException e) {
      throw loss.record(e);
    }
  }

  /** Returns whether touching a fence, even one from before, would spoil a capture now. */
  boolean hidesFences() {
    return capturable != null && !capturable.keepsEventsDuringCapture() && isCapturing();
  }
}
