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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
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

  /** The shim stands for a device that another stream's work keeps from this copy. */
  @Test
  void aSmallCopyOfAnArrayBesideAnotherStreamHoldsUpNoSafepoint() {
    assumeTrue(rig == Rig.OPENCL);
    try (DeviceBuffer buffer = Data.upload(first, 7)) {
      int[] result = new int[1];
      first.copy(buffer, MemorySegment.ofArray(result));
      CompletableFuture<Void> copying;
      // A gate that the library knows nothing of, on a stream whose handle it has not given out.
      try (var _ = rig.driver().hold(((Timeline.Holder) first).timeline().queue.handle())) {
        long reads = rig.driver().calls("clEnqueueReadBuffer");
        copying = Threads.start(false, () -> first.copy(buffer, MemorySegment.ofArray(result)));
        Threads.until(() -> rig.driver().calls("clEnqueueReadBuffer") > reads);
        System.gc();
        assertThat(copying).isNotDone();
      }
      Threads.join(copying);
      assertThat(result).containsExactly(7);
    }
  }
}
