package dev.gamboa.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.LateDevice;
import dev.gamboa.internal.buffer.CoreBuffer;
import dev.gamboa.internal.order.uses.Footprint;
import dev.gamboa.internal.runtime.CoreDevice;
import dev.gamboa.internal.spi.BackendStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the core keeps, on a backend whose work never finishes unless it is waited for. */
class BookkeepingTest {
  /** Writes a buffer as far as ordering knows, and gives the backend nothing to keep. */
  private static final Operation<CoreBuffer, Object> WRITE =
      new Operation<>() {
        @Override
        public void issue(BackendStream queue, CoreBuffer buffer, Object nothing, long value) {}

        @Override
        public void touch(Footprint footprint, CoreBuffer buffer, Object nothing, long value) {
          buffer.touch(footprint, 0, buffer.size, true);
        }
      };

  private final LateDevice hardware = new LateDevice(true, 1L << 32, 1L << 30);
  private final Device device = new CoreDevice(0, hardware);

  private static long heapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static Timeline timelineOf(DeviceStream stream) {
    return ((Timeline.Holder) stream).timeline();
  }

  @Test
  void aMillionUnfinishedSlicesTakeLittleRoom() {
    DeviceStream stream = device.newStream();
    DeviceStream other = device.newStream();
    Timeline timeline = timelineOf(stream);
    DeviceBuffer buffer = stream.allocate(16 << 20);
    // A stream that has work stays busy, as nobody waits.
    stream.fill(stream.allocate(1), (byte) 0);
    timelineOf(other).submit(WRITE, (CoreBuffer) buffer.slice(0, 1), Operation.NOTHING, 0);
    long before = heapBytes();
    for (long i = 1; i <= 1_000_000; i++) {
      timeline.submit(WRITE, (CoreBuffer) buffer.slice(16 * i, 8), Operation.NOTHING, 0);
    }
    assertThat(timeline.hasReached(2)).isFalse();
    assertThat(heapBytes() - before).isLessThan(4 << 20);
    buffer.close();
  }

  @Test
  void idleStreamsAreLeftAlone() {
    List<DeviceStream> idle = Stream.generate(device::newStream).limit(100).toList();
    idle.forEach(stream -> stream.allocate(256).close());
    idle.forEach(DeviceStream::synchronize);
    assertThat(timelineOf(idle.getFirst()).context.isIdle()).isTrue();
    assertThat(idle).noneMatch(stream -> timelineOf(stream).listed);
    int calls = hardware.eventCalls();
    try (DeviceStream stream = device.newStream();
        DeviceBuffer buffer = stream.allocate(1000)) {
      assertThat(device.memoryStats().liveBytes()).isEqualTo(1024);
      assertThat(buffer.byteSize()).isEqualTo(1000);
    }
    assertThat(hardware.eventCalls()).isEqualTo(calls);
  }
}
