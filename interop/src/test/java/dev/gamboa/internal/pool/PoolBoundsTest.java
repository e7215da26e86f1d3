package dev.gamboa.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.LateDevice;
import dev.gamboa.internal.runtime.CoreDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the pool frees and how much it keeps, where it splits blocks and where it cannot. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class PoolBoundsTest {
  private static final long MIB = 1 << 20;

  private final LateDevice hardware;
  private final Device device;
  private final DeviceStream stream;

  PoolBoundsTest(boolean pointers) {
    hardware = new LateDevice(pointers, 1024 * MIB, 1024 * MIB);
    device = new CoreDevice(0, hardware);
    stream = device.newStream();
  }

  @AfterEach
  void leavesNothingBehind() {
    stream.close();
    device.trim();
    assertThat(hardware.allocations()).isZero();
  }

  private void useOnce(long bytes) {
    try (DeviceBuffer buffer = stream.allocate(bytes)) {
      stream.fill(buffer.slice(0, 1), (byte) 1);
    }
  }

  @Test
  void freesNothingWhileTheDeviceIsBusyAndShrinksOnceItIsIdle() {
    for (long size = MIB; size <= 24 * MIB; size += MIB) {
      useOnce(size);
    }
    assertThat(hardware.frees()).isZero();
    assertThat(hardware.allocatedBytes()).isGreaterThan(128 * MIB);
    stream.synchronize();
    assertThat(hardware.allocatedBytes()).isBetween(24 * MIB, (2 * 24 + 64) * MIB);
  }

  @Test
  void busyBlocksThatFitBetterHideNoRoom() {
    assumeTrue(hardware.traits().pointers());
    DeviceBuffer[] buffers = new DeviceBuffer[81];
    try (DeviceStream second = device.newStream();
        DeviceStream taker = device.newStream()) {
      Arrays.setAll(buffers, _ -> stream.allocate(256));
      second.fill(buffers[0], (byte) 1);
      for (int i = 1; i < buffers.length; i += 2) {
        buffers[i].usedOn(second);
        buffers[i].close();
      }
      taker.allocate(256).close();
      assertThat(hardware.allocations()).isOne();
    } finally {
      Arrays.stream(buffers).forEach(DeviceBuffer::close);
    }
  }

  @Test
  void freesWhileTheDeviceIsBusyIfMemoryIsShort() {
    device.setCacheLimit(Long.MAX_VALUE);
    useOnce(500 * MIB);
    useOnce(700 * MIB);
    assertThat(hardware.frees()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"12, 25, 1", "8, 23, 200", "16, 24, 30", "8, 14, 5000"})
  void whenIdleKeepsAtMostTwiceThePeakAnd64MiB(
      int smallestPower, int largestPower, int population) {
    var random = new SplittableRandom(population);
    DeviceBuffer[] live = new DeviceBuffer[population];
    long bytes = 0;
    long peak = 0;
    int steps = 20_000;
    for (int step = 0; step < steps; step++) {
      int slot = random.nextInt(population);
      if (live[slot] != null) {
        bytes -= live[slot].byteSize();
        live[slot].close();
      }
      live[slot] =
          stream.allocate((long) Math.pow(2, random.nextDouble(smallestPower, largestPower)));
      bytes += live[slot].byteSize();
      peak = Math.max(peak, bytes);
      stream.synchronize();
      assertThat(hardware.allocatedBytes() - bytes).isLessThanOrEqualTo(2 * peak + 64 * MIB);
    }
    assertThat(hardware.frees()).as("frees").isLessThan(steps / 20);
    Stream.of(live).filter(Objects::nonNull).forEach(DeviceBuffer::close);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2 << 20, 100 << 20})
  void aBufferDoesNotPinAMuchLargerBlock(int size) {
    useOnce(450 * MIB);
    stream.synchronize();
    try (var _ = stream.allocate(size)) {
      device.trim();
      assertThat(hardware.allocatedBytes()).isLessThanOrEqualTo(size + 2 * MIB);
      useOnce(900 * MIB);
    }
  }

  @Test
  void aLoopOfChangingSizesSoonStopsCallingTheDriver() {
    long settled = 0;
    for (int round = 0; round < 20; round++) {
      settled = round == 3 ? device.memoryStats().driverAllocations() : settled;
      for (long size : List.of(64, 20, 50, 3, 33, 8)) {
        useOnce(size * MIB);
        stream.synchronize();
      }
    }
    assertThat(device.memoryStats().driverAllocations()).isEqualTo(settled);
  }
}
