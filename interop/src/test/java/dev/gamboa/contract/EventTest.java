package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.StreamOption;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest extends DeviceContract {
  @Test
  void waitForOrdersTwoStreams() {
    try (DeviceStream consumer = device.newStream();
        DeviceBuffer buffer = stream.allocate(4)) {
      for (int round = 1; round <= 3; round++) {
        stream.fill(buffer, (byte) round);
        try (DeviceEvent filled = stream.recordEvent()) {
          consumer.waitFor(filled);
        }
        assertThat(ints(consumer, buffer)).containsExactly(round * 0x01010101);
      }
    }
  }

  /** A driver's blocking write may return before a small upload has landed. */
  @ParameterizedTest
  @ValueSource(ints = {1, 16, 64, 1024, 300_000})
  void anotherStreamSeesAnUploadAfterEachKindOfWait(int count) {
    try (DeviceStream reader = device.newStream();
        DeviceBuffer buffer = stream.allocate(4L * count)) {
      List<Runnable> waits =
          List.of(
              stream::synchronize,
              () -> stream.recordEvent().await(),
              () -> reader.waitFor(stream.recordEvent()));
      List<MemorySegment> sources =
          List.of(MemorySegment.ofArray(new int[count]), Arena.ofAuto().allocate(JAVA_INT, count));
      for (int round = 0; round < (count <= 64 ? 120 : 6); round++) {
        MemorySegment source = sources.get(round % 2);
        source.setAtIndex(JAVA_INT, count - 1, round + 1);
        stream.copy(source, buffer);
        waits.get(round % 3).run();
        assertThat(ints(reader, buffer)[count - 1]).isEqualTo(round + 1);
      }
    }
  }

  @Test
  void everyKindOfWaitReturnsSharedMemoryToTheHost() throws Exception {
    List<Callable<Boolean>> waits =
        List.of(
            () -> stream.synchronize(Duration.ofMinutes(1)),
            () -> stream.recordEvent().await(Duration.ofMinutes(1)),
            () -> stream.recordEvent().toFuture().thenApply(_ -> true).get(),
            () -> {
              stream.recordEvent().await();
              return true;
            },
            () -> {
              DeviceEvent event = stream.recordEvent();
              while (!event.isDone()) {
                Thread.sleep(1);
              }
              return true;
            });
    try (SharedBuffer shared = device.allocateShared(1)) {
      for (int i = 0; i < waits.size(); i++) {
        stream.fill(shared, (byte) (i + 1));
        assertThat(waits.get(i).call()).isTrue();
        assertThat(shared.segment().get(JAVA_BYTE, 0)).isEqualTo((byte) (i + 1));
      }
    }
  }

  @Test
  void synchronizeWaitsForWorkThatAnEventHasAlreadyStarted() {
    try (SharedBuffer shared = device.allocateShared(32 << 20)) {
      stream.fill(shared, (byte) 1);
      stream.recordEvent().close();
      stream.synchronize();
      assertThat(shared.segment().get(JAVA_BYTE, shared.byteSize() - 1)).isOne();
    }
  }

  @Test
  void aFutureCompletesAfterItsEventAndStreamClose() {
    CompletableFuture<Void> future;
    try (DeviceEvent event = stream.recordEvent()) {
      future = event.toFuture();
    }
    stream.close();
    assertThat(future).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void measuresTimeOnlyOnTimingStreams() {
    try (DeviceStream timed = device.newStream(StreamOption.TIMING);
        DeviceBuffer buffer = timed.allocate(4 << 20);
        DeviceEvent start = timed.recordEvent()) {
      timed.fill(buffer, (byte) 1);
      try (DeviceEvent end = timed.recordEvent()) {
        assertThat(end.elapsedSince(start)).isBetween(Duration.ZERO, Duration.ofMinutes(2));
        assertThatIllegalArgumentException()
            .isThrownBy(() -> end.elapsedSince(stream.recordEvent()))
            .withMessageContaining("TIMING");
      }
    }
  }

  @Test
  void anInterruptEndsATimedWaitAndOutlastsAPlainOne() {
    Thread.currentThread().interrupt();
    stream.synchronize();
    assertThatExceptionOfType(InterruptedException.class)
        .isThrownBy(() -> stream.synchronize(Duration.ofMinutes(1)));
    assertThat(Thread.interrupted()).isFalse();
  }
}
