package dev.gamboa.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class QuickLockTest {
  private final QuickLock lock = new QuickLock();
  private long unguarded;

  @Test
  void excludesPlatformAndVirtualThreads() throws InterruptedException {
    Runnable increments =
        () -> {
          for (int i = 0; i < 50_000; i++) {
            lock.lock();
            long seen = unguarded;
            if (i % 1000 == 0) {
              LockSupport.parkNanos(1);
            }
            unguarded = seen + 1;
            lock.unlock();
          }
        };
    List<Thread> threads =
        IntStream.range(0, 8)
            .mapToObj(
                i -> (i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(increments))
            .toList();
    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(unguarded).isEqualTo(400_000);
  }

  @Test
  void aContenderKeepsWaitingAndKeepsItsInterrupt() throws Exception {
    var contend =
        new FutureTask<>(
            () -> {
              boolean free = lock.tryLock();
              Thread.currentThread().interrupt();
              lock.lock();
              return List.of(free, unguarded == 1, Thread.interrupted());
            });
    lock.lock();
    Thread contender = Thread.ofPlatform().start(contend);
    while (contender.isAlive() && contender.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    unguarded = 1;
    lock.unlock();
    assertThat(contend.get()).containsExactly(false, true, true);
  }
}
