package dev.gamboa.reliability;

import static dev.gamboa.reliability.Kernels.ONE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy behind a busy stream holds up neither that stream's other users nor the collector. */
class StallsTest extends RigContract {
  /** One for each side of each size at which the route changes. */
  @ParameterizedTest
  @ValueSource(ints = {4 << 10, 64 << 10, 1 << 20, 3 << 20, 20 << 20})
  void noKindOfCopyWaitsUnderTheStreamsLock(int size, @TempDir Path folder) throws IOException {
    Path path = Files.createFile(folder.resolve("data"));
    try (Arena arena = Arena.ofShared();
        FileChannel file =
            FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        SharedBuffer shared = device.allocateShared(size);
        DeviceBuffer buffer = first.allocate(size);
        DeviceBuffer remote = rig.neighbour().allocateShared(size)) {
      ArraySection all = ArraySection.of(JAVA_BYTE, size);
      MemorySegment heap = MemorySegment.ofArray(new byte[size]);
      for (MemorySegment host :
          List.of(
              heap,
              arena.allocate(size),
              file.map(FileChannel.MapMode.READ_WRITE, 0, size, arena))) {
        whileHeld(() -> first.copy(host, buffer));
        whileHeld(() -> first.copy(buffer, host));
      }
      whileHeld(() -> first.copy(heap, shared));
      whileHeld(() -> first.copy(shared, heap));
      whileHeld(() -> first.copy(shared, buffer));
      whileHeld(() -> first.copy(shared, remote));
      whileHeld(() -> first.copy(remote, heap));
      whileHeld(() -> first.copy(heap, all, buffer, all));
      whileHeld(() -> first.copy(buffer, all, heap, all));
    }
  }

  private void whileHeld(Runnable copy) {
    DeviceBuffer other = first.allocate(4);
    CompletableFuture<Void> copied;
    try (var _ = rig.hold(first)) {
      copied = Threads.start(false, copy);
      // Some drivers wait in calls that they do not count, so this settles for a moment's peace.
      for (int i = 0; i < 30 && !copied.isDone() && rig.driver().blockedThreads() == 0; i++) {
        Failable.run(() -> Thread.sleep(1));
      }
      Threads.join(
          Threads.start(
              false,
              () -> {
                first.fill(other, (byte) 0);
                other.close();
                assertThat(Failable.call(() -> first.synchronize(Duration.ZERO))).isFalse();
              }));
    }
    Threads.join(copied);
  }

  @Test
  void aCopyOfAnArrayDoesNotHoldUpTheCollector() {
    try (DeviceBuffer buffer = first.allocate(64)) {
      CompletableFuture<Void> copied;
      try (var _ = rig.hold(first)) {
        second.close();
        copied =
            Threads.start(false, () -> first.copy(buffer, MemorySegment.ofArray(new byte[64])));
        Failable.run(() -> Thread.sleep(100));
        System.gc();
        assertThat(copied).isNotDone();
      }
      Threads.join(copied);
    }
  }

  @Test
  void manySmallUploadsQueueBehindAHeldStream() {
    int count = rig == Rig.HSA ? 300 : 3000;
    try (DeviceBuffer all = first.allocate(512L * count)) {
      try (var _ = rig.hold(first)) {
        second.close();
        Threads.join(
            Threads.start(
                false,
                () -> {
                  for (int i = 0; i < count; i++) {
                    first.copy(
                        MemorySegment.ofArray(new byte[512]).fill((byte) i),
                        all.slice(512L * i, 512));
                  }
                }));
      }
      byte[] bytes = new byte[512 * count];
      first.copy(all, MemorySegment.ofArray(bytes));
      for (int i = 0; i < count; i++) {
        assertThat(bytes[512 * i + 511]).isEqualTo((byte) i);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8 << 10, 64 << 10, 512 << 10, 8 << 20})
  void aPartlyRegisteredSegmentCanBeCopied(int size) {
    for (int start : new int[] {0, size / 2}) {
      try (Arena arena = Arena.ofConfined();
          DeviceBuffer x = first.allocate(size)) {
        MemorySegment whole = arena.allocate(size, 4096).fill((byte) 3);
        try (var _ = device.register(whole.asSlice(start, size / 2))) {
          first.copy(whole, x);
          whole.fill((byte) 0);
          first.synchronize();
          first.copy(x, whole);
        }
        assertThat(whole.mismatch(arena.allocate(size).fill((byte) 3))).isNegative();
      }
    }
  }

  @Test
  void finishedSlicesLeaveNothingWithTheDriver() {
    second.close();
    try (DeviceBuffer ring = first.allocate(1 << 20)) {
      first.launch(add, ONE, ring.slice(512, 4), 1);
      first.synchronize();
      int objects = rig.driver().leaks().size();
      for (int i = 1; i <= 200; i++) {
        first.launch(add, ONE, ring.slice(512L * i, 4L * i), 1);
      }
      first.synchronize();
      // HSA keeps a few signals for reuse.
      assertThat(rig.driver().leaks().size() - objects).isLessThan(rig == Rig.HSA ? 200 : 1);
    }
  }
}
