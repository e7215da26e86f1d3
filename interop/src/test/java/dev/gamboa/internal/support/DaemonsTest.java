package dev.gamboa.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class DaemonsTest {
  private final Executor pool = Daemons.pool("test-", 4);

  @Test
  void tasksThatComeOneAtATimeShareAThread() throws InterruptedException {
    Set<Thread> used = new HashSet<>();
    for (int i = 0; i < 8; i++) {
      Thread worker = CompletableFuture.supplyAsync(Thread::currentThread, pool).join();
      used.add(worker);
      while (worker.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(1);
      }
    }
    assertThat(used).hasSize(1);
  }

  @Test
  void aTaskThatBlocksHoldsUpNoOther() throws InterruptedException {
    var gate = new CompletableFuture<Void>();
    var arrived = new CountDownLatch(4);
    for (int i = 0; i < 4; i++) {
      pool.execute(
          () -> {
            arrived.countDown();
            gate.join();
          });
    }
    assertThat(arrived.await(30, TimeUnit.SECONDS)).isTrue();
    gate.complete(null);
  }

  @Test
  void callsThatWaitForAStuckDeviceLeaveThreadsForTheRest() throws InterruptedException {
    var gate = new CompletableFuture<Void>();
    var arrived = new CountDownLatch(100);
    for (int i = 0; i < 100; i++) {
      Thread.startVirtualThread(
          () ->
              Daemons.runWaiting(
                  () -> {
                    arrived.countDown();
                    gate.join();
                  }));
    }
    assertThat(arrived.await(30, TimeUnit.SECONDS)).isTrue();
    assertThat(
            Thread.startVirtualThread(() -> Daemons.runBlocking(() -> {}))
                .join(Duration.ofSeconds(30)))
        .isTrue();
    gate.complete(null);
  }
}
