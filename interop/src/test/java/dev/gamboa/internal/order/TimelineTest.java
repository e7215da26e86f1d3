package dev.gamboa.internal.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gamboa.Threads;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.LateDevice;
import dev.gamboa.internal.runtime.CoreDevice;
import dev.gamboa.internal.spi.BackendMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Positions, waits and deferred releases, over a backend that runs work only when it is waited for.
 */
@Timeout(60)
class TimelineTest {

  private final LateDevice hardware = new LateDevice();
  private final Device device = new CoreDevice(0, hardware);
  private final Timeline first = ((Timeline.Holder) device.newStream()).timeline();
  private final Timeline second = ((Timeline.Holder) device.newStream()).timeline();
  private final Disposals disposals = first.context.disposals;

  /** Submits an operation whose driver call is the action, and returns its position. */
  private static long submit(Timeline timeline, Runnable action) {
    timeline.submit((_, _, call, _) -> call.run(), Operand.NONE, action, 0);
    return timeline.mark();
  }

  private long fill(Timeline timeline) {
    BackendMemory memory = hardware.allocate(1);
    return submit(timeline, () -> timeline.queue.fill(memory, 0, 1, (byte) 1));
  }

  @Test
  void aWaitReachesItsFenceAndNoFurther() {
    fill(first);
    long event = first.recordEvent(false).position();
    long later = fill(first);
    first.awaitSeen(later);
    assertThat(Waits.isReached(first, event)).isFalse();
    Waits.await(first, event);
    assertThat(first.hasSeen(event)).isTrue();
    assertThat(first.hasReached(later)).isFalse();
    Waits.drain(first, false);
    assertThat(first.hasReached(later)).isTrue();
    assertThat(first.hasSeen(later)).isFalse();
  }

  @Test
  void aWaitThatIsMadeAgainDoesNotGetTheFailureOfTheLast() {
    fill(first);
    long event = first.recordEvent(false).position();
    var failed = new CompletableFuture<RuntimeException>();
    var again = new CompletableFuture<RuntimeException>();
    var passing = new IllegalStateException("passing");
    hardware.failNextPoll(passing);
    Waits.whenReached(
        first,
        event,
        failure -> {
          Waits.whenReached(first, event, again::complete);
          failed.complete(failure);
        });
    assertThat(failed.join()).isSameAs(passing);
    assertThatThrownBy(() -> again.get(50, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    Waits.drain(first, true);
    assertThat(again.join()).isNull();
  }

  @Test
  void aWaitDoesNotCoverAnEventThatTheDriverHasYetToGet() throws InterruptedException {
    var event = new CompletableFuture<Timeline.Event>();
    Thread recorder = new Thread(() -> event.complete(first.recordEvent(false)));
    fill(first);
    synchronized (hardware) {
      recorder.start();
      Threads.until(() -> recorder.getState() == Thread.State.BLOCKED);
      Waits.drain(first, true);
    }
    recorder.join();
    assertThat(first.hasReached(event.join().position())).isFalse();
  }

  @Test
  void aFollowerRunsAfterThePositionThatItFollows() {
    long position = fill(first);
    Waits.follow(second, first, position);
    assertThat(first.poll(position)).isFalse();
    Waits.drain(second, true);
    assertThat(first.poll(position)).isTrue();
  }

  @Test
  void aReleaseWaitsForEachOfItsTimelines() {
    List<String> released = new ArrayList<>();
    fill(first);
    fill(second);
    disposals.dispose(Backlog.behind(new Timeline[] {first, second}), () -> released.add("both"));
    disposals.dispose(Backlog.behind(new Timeline[] {first}), () -> released.add("first"));
    Waits.drain(first, true);
    disposals.sweep(true);
    assertThat(released).containsExactly("first");
    Waits.drain(second, true);
    disposals.sweep(false);
    assertThat(released).containsExactly("first", "both");
  }

  @Test
  void theDriverCallsOfAReleaseDoNotGrowWithThoseThatWait() {
    AtomicInteger released = new AtomicInteger();
    for (int i = 0; i < 500; i++) {
      int before = hardware.eventCalls();
      disposals.dispose(Backlog.of(first, fill(first)), released::incrementAndGet);
      assertThat(hardware.eventCalls() - before).isLessThanOrEqualTo(2);
    }
    assertThat(released).hasValue(0);
    disposals.drain(false);
    assertThat(released).hasValue(500);
  }

  @Test
  void aLossIsRecordedAndRefusesLaterWork() {
    var loss = new DeviceLostException(ForeignRuntime.SYCL, "call", 1, "LOST", "");
    assertThatThrownBy(
            () ->
                submit(
                    first,
                    () -> {
                      throw loss;
                    }))
        .isSameAs(loss);
    assertThatThrownBy(() -> fill(second)).hasMessageContaining("has been lost since");
  }

  @Test
  void aCompletedEventIsSeenWhileAnotherThreadIsInTheDriver() throws InterruptedException {
    fill(first);
    long event = first.recordEvent(false).position();
    first.queue.synchronize();
    var entered = new CompletableFuture<Void>();
    var leave = new CompletableFuture<Void>();
    CompletableFuture<Void> busy =
        Threads.start(
            false,
            () ->
                submit(
                    first,
                    () -> {
                      entered.complete(null);
                      leave.join();
                    }));
    Threads.join(entered);
    try {
      assertThat(Waits.await(first, event, 0)).isTrue();
    } finally {
      leave.complete(null);
    }
    Threads.join(busy);
  }

  @Test
  void aCallbackThatRanOutOfMemoryIsRepeatedAndStrandsNoOther() {
    fill(first);
    long event = first.recordEvent(false).position();
    AtomicInteger tries = new AtomicInteger();
    var next = new CompletableFuture<Void>();
    Waits.whenReached(
        first,
        event,
        _ -> {
          if (tries.incrementAndGet() < 3) {
            throw new OutOfMemoryError();
          }
        });
    Waits.whenReached(first, event, _ -> next.complete(null));
    first.queue.synchronize();
    Threads.join(next);
    assertThat(tries).hasValue(3);
  }
}
