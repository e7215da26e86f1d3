package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.Threads;
import dev.gamboa.contract.Data;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.internal.order.Timeline;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.ThreadUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the rest of the JVM, or a file, can do to a stream. */
class StressTest extends RigContract {
  @ParameterizedTest
  @ValueSource(ints = {4 << 10, 600 << 10, 20 << 20})
  void aMappedFileThatShrankFailsEveryCopy(int size, @TempDir Path folder) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("log").toFile(), "rw");
        Arena arena = Arena.ofConfined();
        DeviceBuffer buffer = first.allocate(size + 4096L)) {
      MemorySegment mapped =
          file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, buffer.byteSize(), arena);
      file.setLength(size);
      for (int round = 0; round < 5; round++) {
        assertThatThrownBy(() -> first.copy(mapped, buffer)).isInstanceOf(InternalError.class);
        assertThatThrownBy(() -> first.copy(buffer, mapped)).isInstanceOf(InternalError.class);
      }
    }
    Kernels.assertWorks(device);
  }

  @Test
  void aCopyHelperThatWasInterruptedParksAgain() {
    try (DeviceBuffer buffer = first.allocate(20 << 20)) {
      first.copy(MemorySegment.ofArray(new byte[20 << 20]), buffer);
    }
    List<Thread> helpers =
        Thread.getAllStackTraces().keySet().stream()
            .filter(t -> t.getName().startsWith("gamboa-copy"))
            .toList();
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    assertThat(helpers).isNotEmpty().allSatisfy(Thread::interrupt);
    Threads.until(() -> helpers.stream().noneMatch(Thread::isInterrupted));
    assertThat(helpers).allMatch(Thread::isAlive);
  }

  /**
   * The gate stands for a device that other work keeps from the copy. The library knows nothing of
   * it, and takes the stream for idle. A collection that had to wait would never end.
   */
  @ParameterizedTest
  @CsvSource({"4, false", "4, true", "65536, true", "1048576, true", "4194304, true"})
  void noCopyOfAnArrayHoldsUpASafepoint(int size, boolean onlyStream) {
    if (onlyStream) {
      second.close();
    }
    byte[] bytes = Data.randomBytes(size);
    byte[] result = new byte[size];
    try (DeviceBuffer buffer = first.allocate(size)) {
      Runnable upload = () -> first.copy(MemorySegment.ofArray(bytes), buffer);
      Runnable download = () -> first.copy(buffer, MemorySegment.ofArray(result));
      // So that the copies below find all that they need, and go straight to the device.
      upload.run();
      download.run();
      first.fill(buffer, (byte) 0);
      var _ = endsDuringACollection(upload);
      Arrays.fill(result, (byte) 0);
      assertThat(endsDuringACollection(download)).isFalse();
      Data.assertSame(result, bytes);
    }
  }

  private boolean endsDuringACollection(Runnable copy) {
    first.synchronize();
    CompletableFuture<Void> copying;
    boolean ended;
    try (var _ = rig.driver().hold(((Timeline.Holder) first).timeline().queue.handle())) {
      long calls = rig.driver().calls(null);
      copying = Threads.start(false, copy);
      Threads.until(() -> copying.isDone() || rig.driver().calls(null) > calls);
      // Its first call need not be the one that waits.
      ThreadUtils.sleepQuietly(Duration.ofMillis(10));
      System.gc();
      ended = copying.isDone();
    }
    Threads.join(copying);
    return ended;
  }
}
