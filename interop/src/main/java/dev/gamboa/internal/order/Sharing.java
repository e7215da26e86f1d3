package dev.gamboa.internal.order;

import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.spi.BackendStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether native code has a stream's handle. From then on the stream may hold work that has no
 * position, or be captured into a graph.
 */
final class Sharing {
  private final BackendStream.@Nullable Capturable capturable;
  private final Loss loss;
  private volatile boolean shared;
  private boolean ended;

  Sharing(BackendStream queue, Loss loss) {
    this.capturable = queue instanceof BackendStream.Capturable stream ? stream : null;
    this.loss = loss;
  }

  void begin() {
    shared = true;
  }

  /** After this the driver's stream is no longer asked. */
  synchronized void end() {
    ended = true;
  }

  boolean isShared() {
    return shared;
  }

  boolean isCapturing() {
    return shared && capturable != null && ask(capturable);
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
