package dev.gamboa.internal.backend.hsa;

import dev.gamboa.internal.backend.hsa.Signals.Signal;
import dev.gamboa.internal.support.Stacks;

/**
 * How far a stream's own packets have come, and the signals that they still use. The packets run in
 * order and each takes one from the same signal, so a launch needs no signal of its own; a packet's
 * ticket is its number in that order. Guarded by the stream, but for {@link #tidy}.
 */
final class Progress {
  /** Far enough from 0, below which a value means failure, for centuries of packets. */
  private static final long START = 1L << 62;

  /** A copy holds two signals, and waits for room beyond this. */
  private static final int MAX_HELD = 1024;

  private final Signals signals;
  private final Signal countdown;
  private volatile long issued;

  // A ring of signals, each to be dropped once it has fallen and its ticket has completed.
  private final Signal[] held = new Signal[MAX_HELD];
  private final long[] heldUntil = new long[MAX_HELD];
  private int oldest;
  private volatile int heldCount;

  Progress(Signals signals) {
    this.signals = signals;
    this.countdown = signals.take(START);
  }

  /** Returns the completion signal of a counted packet. */
  long signal() {
    return countdown.id;
  }

  /** Notes that a counted packet is about to be published, and returns its ticket. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the stream writes.
  long count() {
    return ++issued;
  }

  /** Returns whether a counted packet has yet to complete. Safe from any thread; never throws. */
  boolean isBehind() {
    return countdown.value() != START - issued;
  }

  /** Returns whether every packet had completed by the last {@link #makeRoom}, or has since. */
  boolean isIdle() {
    return heldCount == 0 && hasCompleted(issued);
  }

  private boolean hasCompleted(long ticket) {
    return signals.hasFallen(countdown, START - ticket);
  }

  /** Waits under the stream's lock, where a blocked virtual thread should not keep its carrier. */
  void pauseUntil(long ticket) {
    while (!hasCompleted(ticket)) {
      AqlQueue.pause();
    }
  }

  /** Makes sure that {@link #hold} can take this many signals. */
  void makeRoom(int count) {
    // A packet that is counted, or has its slot, and is then never written stops the queue.
    Stacks.overflowNowIfNearlyFull();
    dropFinished();
    while (heldCount + count > MAX_HELD) {
      AqlQueue.pause();
      dropFinished();
    }
  }

  /**
   * Takes over the caller's hold on a signal, until the packets published so far are done with it.
   */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  synchronized void hold(Signal signal) {
    int slot = (oldest + heldCount++) % MAX_HELD;
    held[slot] = signal;
    heldUntil[slot] = issued;
  }

  /** Lets go of what a burst of packets held, which no later packet may come to do. Never waits. */
  void tidy() {
    dropFinished();
    signals.trimSurplus();
  }

  private synchronized void dropFinished() {
    while (heldCount > 0 && hasCompleted(heldUntil[oldest]) && signals.hasFallen(held[oldest], 0)) {
      dropOldest();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under this object's lock.
  private void dropOldest() {
    signals.drop(held[oldest]);
    oldest = (oldest + 1) % MAX_HELD;
    heldCount--;
  }

  /** Waits for every packet, counted or not. */
  void drain() {
    pauseUntil(issued);
    makeRoom(MAX_HELD);
  }

  /** Gives the countdown back, once, after {@link #drain}. */
  void release() {
    signals.drop(countdown);
  }
}
