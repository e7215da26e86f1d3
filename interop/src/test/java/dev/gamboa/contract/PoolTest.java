package dev.gamboa.contract;

import static dev.gamboa.contract.Data.assertSame;
import static dev.gamboa.contract.Data.bytes;
import static dev.gamboa.contract.Data.repeated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolTest extends DeviceContract {
  @Test
  void reusesAClosedBlockAtOnceOnItsStream() {
    MemorySegment handle;
    try (DeviceBuffer first = stream.allocate(10_000)) {
      stream.fill(first, (byte) 1);
      handle = first.handle();
    }
    long allocations = device.memoryStats().driverAllocations();
    try (DeviceBuffer second = stream.allocate(9_990)) {
      assertThat(second.handle()).isEqualTo(handle);
      assertThat(second.byteSize()).isEqualTo(9_990);
    }
    assertThat(device.memoryStats().driverAllocations()).isEqualTo(allocations);
  }

  @Test
  void countsLiveAndCachedBytes() {
    try (DeviceBuffer buffer = stream.allocate(1_000_000)) {
      assertThat(device.memoryStats().liveBytes()).isBetween(buffer.byteSize(), 1_125_000L);
    }
    assertThat(device.memoryStats().liveBytes()).isZero();
    assertThat(device.memoryStats().cachedBytes()).isGreaterThanOrEqualTo(1_000_000);
  }

  @Test
  void keepsNoMoreThanItsLimit() {
    long limit = device.memoryStats().cacheLimitBytes();
    device.setCacheLimit(5 << 20);
    try {
      Stream.generate(() -> stream.allocate(4 << 20))
          .limit(4)
          .toList()
          .forEach(DeviceBuffer::close);
      assertThat(device.memoryStats().cachedBytes()).isEqualTo(4 << 20);
      device.setCacheLimit(0);
      assertThat(device.memoryStats().cachedBytes()).isZero();
    } finally {
      device.setCacheLimit(limit);
    }
  }

  @Test
  void firstUseOnAnotherStreamWaitsForThePreviousLife() {
    try (DeviceStream other = device.newStream()) {
      try (DeviceBuffer old = stream.allocate(1 << 20)) {
        stream.fill(old, (byte) 1);
      }
      try (DeviceBuffer reused = stream.allocate(1 << 20)) {
        other.fill(reused, (byte) 2);
        other.synchronize();
        stream.synchronize();
        assertSame(bytes(other, reused), repeated(1 << 20, 2));
      }
    }
  }

  @Test
  void aBlockThatTwoStreamsUsedIsReusedBehindBoth() {
    try (DeviceStream other = device.newStream()) {
      MemorySegment handle;
      try (DeviceBuffer old = stream.allocate(2 << 20)) {
        other.fill(old, (byte) 1);
        handle = old.handle();
      }
      try (DeviceBuffer reused = stream.allocate(2 << 20)) {
        assertThat(reused.handle()).isEqualTo(handle);
        stream.fill(reused, (byte) 2);
        stream.synchronize();
        other.synchronize();
        assertSame(bytes(stream, reused), repeated(2 << 20, 2));
      }
    }
  }

  @Test
  void aProducerThatNeverWaitsDoesNotGrowThePool() {
    try (DeviceStream consumer = device.newStream()) {
      long before = device.memoryStats().driverAllocations();
      for (int i = 0; i < 50; i++) {
        try (DeviceBuffer buffer = stream.allocate(2 << 20)) {
          consumer.fill(buffer.slice(0, 16), (byte) i);
        }
      }
      assertThat(device.memoryStats().driverAllocations() - before).isOne();
    }
  }

  @Test
  void aClosedStreamLeavesItsBuffersAndGivesUpItsCache() {
    DeviceBuffer survivor;
    try (DeviceStream brief = device.newStream()) {
      survivor = Data.upload(brief, 1, 2, 3);
      brief.allocate(2 << 20).close();
    }
    long allocations = device.memoryStats().driverAllocations();
    stream.allocate(2 << 20).close();
    assertThat(device.memoryStats().driverAllocations()).isEqualTo(allocations);
    assertThat(Data.ints(stream, survivor)).containsExactly(1, 2, 3);
    survivor.close();
  }

  @Test
  void liveBuffersOfMixedSizesNeverShareBytes() {
    var random = new SplittableRandom(1);
    Map<Integer, DeviceBuffer> live = new HashMap<>();
    for (int step = 0; step < 600; step++) {
      int mark = random.nextInt(40);
      DeviceBuffer old =
          live.put(mark, stream.allocate(random.nextInt(1 << random.nextInt(1, 17))));
      stream.fill(live.get(mark), (byte) mark);
      if (old != null) {
        old.close();
      }
    }
    live.forEach(
        (mark, buffer) ->
            assertSame(bytes(stream, buffer), repeated((int) buffer.byteSize(), mark)));
    live.values().forEach(DeviceBuffer::close);
  }

  @Test
  void refusesImpossibleSizes() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.allocate(-1))
        .withMessageContaining("-1");
    assertThatExceptionOfType(DeviceOutOfMemoryException.class)
        .isThrownBy(() -> stream.allocate(Long.MAX_VALUE))
        .withMessageContaining("maxAllocationBytes");
    assertThatExceptionOfType(DeviceOutOfMemoryException.class)
        .isThrownBy(() -> device.allocateShared(Long.MAX_VALUE));
  }
}
