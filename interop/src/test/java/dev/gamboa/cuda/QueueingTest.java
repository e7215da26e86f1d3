package dev.gamboa.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What reaches the driver, and when. A held stream would hang any call that waits for it. */
@Timeout(60)
class QueueingTest {
  private final TestDriver driver = TestDriver.named("cuda");
  private final Device device = Devices.get(0);

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  @Test
  void queueingAndClosingNeverWait() {
    try (Interop io = Interop.init(device, InteropType.TARGETSYNC);
        DeviceStream remote = Devices.get(1).newStream();
        DeviceBuffer result = remote.allocate(4)) {
      DeviceStream stream = io.stream();
      try (var _ = driver.hold(io.getPtr(Property.TARGETSYNC))) {
        try (Program program = device.compile(Data.KERNELS);
            SharedBuffer shared = device.allocateShared(4);
            DeviceBuffer pooled = Data.upload(stream, 1)) {
          stream.launch(program.kernel("add"), Grid.covering(1), pooled, 1, 1);
          stream.copy(pooled, shared);
          stream.copy(shared, result);
        }
        DeviceEvent event = stream.recordEvent();
        remote.waitFor(event);
        assertThat(event.isDone()).isFalse();
      }
      assertThat(Data.ints(remote, result)).containsExactly(2);
    }
  }

  @Test
  void aLaunchIsThreeCallsAndAPooledAllocationNone() {
    try (DeviceStream stream = device.newStream();
        Program program = device.compile(Data.KERNELS)) {
      Kernel add = program.kernel("add");
      stream.allocate(4).close();
      long before = driver.calls(null);
      for (int i = 0; i < 100; i++) {
        try (DeviceBuffer buffer = stream.allocate(4)) {
          stream.launch(add, Grid.covering(1), buffer, 1, 1);
        }
      }
      assertThat(driver.calls(null) - before).as("push, launch and pop").isEqualTo(300);
    }
  }

  @Test
  void aReplayIsOneGraphLaunch() {
    try (DeviceStream stream = device.newStream();
        Program program = device.compile(Data.KERNELS);
        DeviceBuffer counter = Data.upload(stream, 0);
        Recording recording =
            device.record(
                recorder ->
                    IntStream.range(0, 100)
                        .forEach(
                            _ ->
                                recorder.launch(
                                    program.kernel("add"), Grid.covering(1), counter, 1, 1)))) {
      stream.replay(recording);
      long launches = driver.calls("cuLaunchKernel");
      long graphLaunches = driver.calls("cuGraphLaunch");
      stream.replay(recording);
      assertThat(driver.calls("cuLaunchKernel")).isEqualTo(launches);
      assertThat(driver.calls("cuGraphLaunch")).isEqualTo(graphLaunches + 1);
      assertThat(Data.ints(stream, counter)).containsExactly(200);
    }
  }

  @Test
  void stagingIsReused() {
    try (DeviceStream stream = device.newStream();
        DeviceBuffer buffer = stream.allocate(3 << 20)) {
      MemorySegment data = MemorySegment.ofArray(new byte[3 << 20]);
      long before = driver.calls("cuMemHostAlloc");
      for (int i = 0; i < 20; i++) {
        stream.copy(data, buffer);
        stream.copy(buffer, data);
      }
      assertThat(driver.calls("cuMemHostAlloc") - before).isBetween(2L, 4L);
    }
  }

  @Test
  void runningOutOfMemoryFirstEmptiesTheCaches() {
    long most = device.info().memoryBytes();
    try (DeviceStream first = device.newStream();
        DeviceStream second = device.newStream()) {
      try (DeviceBuffer cached = first.allocate(most * 2 / 5)) {
        first.fill(cached.slice(0, 8), (byte) 1);
      }
      // Rounded up to its size class this would be the whole device, of which a little is in use.
      try (DeviceBuffer small = second.allocate(8);
          DeviceBuffer large = second.allocate(most - (8 << 20))) {
        second.copy(small, large);
        DeviceException failure =
            catchThrowableOfType(DeviceOutOfMemoryException.class, () -> first.allocate(most / 2));
        assertThat(failure)
            .hasMessageStartingWith("cuMemAlloc failed: CUDA_ERROR_OUT_OF_MEMORY (2)")
            .hasMessageContaining("live in 2 pooled buffers");
      }
    }
  }
}
