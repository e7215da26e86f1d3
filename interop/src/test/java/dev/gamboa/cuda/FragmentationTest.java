package dev.gamboa.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.MemoryStats;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pool against a trace of mixed sizes, on the test driver, whose memory costs nothing. */
class FragmentationTest {
  @ParameterizedTest
  @CsvSource({
    "1, 8, 23, 400",
    "2, 8, 23, 400",
    "3, 16, 25, 60",
    "4, 8, 16, 20000",
    "5, 20, 24, 60",
    "6, 12, 22, 1000"
  })
  void holdsAtMostAQuarterMoreThanThePeak(
      int seed, int smallestPower, int largestPower, int population) {
    Device device = Devices.get(0);
    var random = new SplittableRandom(seed);
    DeviceBuffer[] live = new DeviceBuffer[population];
    long requested = 0;
    long peakRequested = 0;
    long peakHeld = 0;
    long allocations = device.memoryStats().driverAllocations();
    int steps = 100_000;
    try (DeviceStream stream = device.newStream()) {
      for (int step = 0; step < steps; step++) {
        int slot = random.nextInt(population);
        if (live[slot] != null) {
          requested -= live[slot].byteSize();
          live[slot].close();
        }
        live[slot] =
            stream.allocate((long) Math.pow(2, random.nextDouble(smallestPower, largestPower)));
        requested += live[slot].byteSize();
        peakRequested = Math.max(peakRequested, requested);
        MemoryStats stats = device.memoryStats();
        peakHeld = Math.max(peakHeld, stats.liveBytes() + stats.cachedBytes());
      }
    } finally {
      Stream.of(live).filter(Objects::nonNull).forEach(DeviceBuffer::close);
    }
    allocations = device.memoryStats().driverAllocations() - allocations;
    System.out.printf(
        "held/peak %.3f with %d driver allocations%n",
        (double) peakHeld / peakRequested, allocations);
    TestDriver.assertAllClean();
    assertThat((double) peakHeld / peakRequested).isLessThanOrEqualTo(1.25);
    assertThat(allocations).as("driver allocations").isLessThan(steps / 20);
  }

  @Test
  void aLoopOfChangingSizesSoonStopsCallingTheDriver() {
    Device device = Devices.get(0);
    long settled = 0;
    try (DeviceStream stream = device.newStream()) {
      for (int round = 0; round < 20; round++) {
        settled = round == 3 ? device.memoryStats().driverAllocations() : settled;
        stream.allocate(64 << 20).close();
        Stream.generate(() -> stream.allocate(8 << 20))
            .limit(8)
            .toList()
            .forEach(DeviceBuffer::close);
      }
    }
    assertThat(device.memoryStats().driverAllocations()).isEqualTo(settled);
    TestDriver.assertAllClean();
  }
}
