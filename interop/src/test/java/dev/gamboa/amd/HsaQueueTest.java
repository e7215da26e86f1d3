package dev.gamboa.amd;

import static dev.gamboa.amd.AmdDevices.open;
import static dev.gamboa.device.ForeignRuntime.HSA;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.Threads;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An AQL queue as a stream. Runs with HIP present and without. */
@Timeout(60)
class HsaQueueTest {
  private static final Grid ONE = Grid.ofGroups(1).group(1);

  private final TestDriver driver = TestDriver.named("hsa");
  private final Device device = AmdDevices.of("gfx90a");
  private final Interop io = open(device, HSA);
  private final DeviceStream stream = io.stream();

  @AfterEach
  void leavesNothingBehind() {
    io.close();
    TestDriver.assertAllClean();
  }

  @Test
  void queueingNeverWaitsAndEventsOrderQueuesOnTheDevice() {
    try (Interop follower = open(device, HSA);
        Program program = device.compile(Data.KERNELS);
        DeviceBuffer value = stream.allocate(4)) {
      try (var _ = driver.hold(io.getPtr(Property.TARGETSYNC))) {
        stream.fill(value, (byte) 0);
        stream.launch(program.kernel("add"), ONE, value, 1, 1);
        DeviceEvent added = stream.recordEvent();
        follower.stream().waitFor(added);
        follower.stream().launch(program.kernel("add"), ONE, value, 10, 1);
        assertThat(added.isDone()).isFalse();
      }
      assertThat(Data.ints(follower.stream(), value)).containsExactly(11);
    }
  }

  /** The core records a completed event again, while the follower has yet to look at its signal. */
  @Test
  void aSignalIsNotReusedWhileAnotherQueueHasToSeeIt() {
    try (Interop follower = open(device, HSA);
        DeviceBuffer value = stream.allocate(4)) {
      TestDriver.Gate late = driver.hold(follower.getPtr(Property.TARGETSYNC));
      stream.fill(value, (byte) 1);
      follower.stream().waitFor(stream.recordEvent());
      stream.synchronize();
      try (var _ = driver.hold(io.getPtr(Property.TARGETSYNC))) {
        for (int i = 0; i < 8; i++) {
          stream.recordEvent().close();
        }
        late.close();
        assertThat(Data.ints(follower.stream(), value)).containsExactly(0x01010101);
      }
    }
  }

  @Test
  void moreWorkThanTheQueueAndItsArgumentsHoldKeepsItsOrder() {
    int rounds = 1200;
    try (Program program = device.compile(Data.KERNELS);
        DeviceBuffer counter = Data.upload(stream, 0);
        DeviceBuffer history = stream.allocate(4L * rounds)) {
      for (int i = 0; i < rounds; i++) {
        stream.launch(program.kernel("add"), ONE, counter, i, 1);
        stream.copy(counter, history.slice(4L * i, 4));
      }
      assertThat(Data.ints(stream, history))
          .isEqualTo(IntStream.range(0, rounds).map(i -> i * (i + 1) / 2).toArray());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 16 << 10, (16 << 10) + 1, (1 << 20) + 3})
  void fillsExactlyItsRange(int size) {
    byte[] expected = Data.randomBytes(size + 6);
    try (DeviceBuffer buffer = Data.upload(stream, expected)) {
      stream.fill(buffer.slice(3, size), (byte) 0xC4);
      Arrays.fill(expected, 3, 3 + size, (byte) 0xC4);
      Data.assertSame(Data.bytes(stream, buffer), expected);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCopyOrFillThatWaitsForItsStreamHoldsUpNoOther(boolean fill) {
    try (Interop free = open(device, HSA);
        DeviceBuffer source = Data.upload(stream, 5);
        DeviceBuffer target = Data.upload(stream, 6);
        DeviceBuffer unrelated = free.stream().allocate(4)) {
      stream.synchronize();
      try (var _ = driver.hold(io.getPtr(Property.TARGETSYNC))) {
        if (fill) {
          stream.fill(target, (byte) 0);
        } else {
          stream.copy(source, target);
        }
        int[] seen =
            Threads.elsewhere(
                () -> {
                  free.stream().fill(unrelated, (byte) 1);
                  return Data.ints(free.stream(), unrelated);
                });
        assertThat(seen).containsExactly(0x01010101);
        assertThat(Data.ints(free.stream(), target.unordered())).containsExactly(6);
      }
      assertThat(Data.ints(stream, target)).containsExactly(fill ? 0 : 5);
    }
  }

  /** Native code waits on its own signal, and so never calls the library again. */
  @Test
  void aQueuedCopyRunsThoughNobodyAsksTheLibrary() {
    try (SharedBuffer target = device.allocateShared(4)) {
      MemorySegment queue = io.getPtr(Property.TARGETSYNC);
      try (var _ = driver.hold(queue)) {
        stream.fill(target, (byte) 1);
      }
      NativePackets.awaitEnd(queue);
      assertThat(target.segment().get(JAVA_INT, 0)).isEqualTo(0x01010101);
    }
  }

  @Test
  void aCopyThatIsRefusedOnceAtItsTurnIsTriedAgain() {
    try (DeviceBuffer source = Data.upload(stream, 5);
        DeviceBuffer target = Data.upload(stream, 6)) {
      stream.synchronize();
      try (var _ = driver.hold(io.getPtr(Property.TARGETSYNC))) {
        stream.copy(source, target);
        driver.fail("hsa_amd_memory_async_copy", 0, Hsa.HSA_STATUS_ERROR_OUT_OF_RESOURCES());
      }
      stream.synchronize();
      assertThat(driver.disarm()).as("still armed").isFalse();
      assertThat(Data.ints(stream, target)).containsExactly(5);
    }
  }

  /** The test driver refuses a copy whose agents are not those of its two sides. */
  @Test
  void copiesAndFillsNameTheCpuForEveryKindOfHostMemory() {
    int bytes = 40 << 10;
    byte[] expected = new byte[bytes];
    try (DeviceBuffer onCard = stream.allocate(bytes);
        DeviceBuffer lent = stream.allocate(bytes);
        SharedBuffer shared = device.allocateShared(bytes);
        SharedBuffer managed = device.allocateManaged(bytes);
        SharedBuffer registered = device.register(Arena.global().allocate(bytes));
        DeviceBuffer borrowedCard = stream.borrow(lent.handle(), bytes);
        DeviceBuffer borrowedPool = stream.borrow(shared.handle(), bytes);
        DeviceBuffer borrowedLock = stream.borrow(registered.handle(), bytes)) {
      byte value = 0;
      for (DeviceBuffer buffer :
          List.of(shared, managed, registered, borrowedCard, borrowedPool, borrowedLock)) {
        Arrays.fill(expected, ++value);
        stream.fill(buffer, value);
        stream.copy(buffer, onCard);
        stream.fill(buffer, (byte) 0);
        stream.copy(onCard, buffer);
        Data.assertSame(Data.bytes(stream, buffer), expected);
      }
    }
  }

  @Test
  void aCopyThatFailsToStartLeavesTheQueueWorking() {
    try (DeviceBuffer source = Data.upload(stream, 5);
        DeviceBuffer target = Data.upload(stream, 6)) {
      stream.synchronize();
      driver.fail("hsa_amd_memory_async_copy", 0, Hsa.HSA_STATUS_ERROR_INVALID_AGENT());
      assertThatExceptionOfType(DeviceException.class)
          .isThrownBy(() -> stream.copy(source, target))
          .withMessageContaining("HSA_STATUS_ERROR_INVALID_AGENT (4100)");
      assertThat(Data.ints(stream, target)).containsExactly(6);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hsa_queue_create",
        "hsa_signal_create",
        "hsa_code_object_reader_create_from_memory",
        "hsa_executable_create_alt",
        "hsa_executable_load_agent_code_object",
        "hsa_executable_freeze",
        "hsa_amd_memory_pool_allocate"
      })
  void aFailedStepLeavesNothingHalfMade(String call) {
    try (SharedBuffer value = device.allocateShared(4)) {
      Runnable work =
          () -> {
            try (Interop own = open(device, HSA);
                Program program = device.compile(Data.KERNELS)) {
              own.stream().launch(program.kernel("add"), ONE, value, 1, 1);
            }
          };
      driver.fail(call, 0, Hsa.HSA_STATUS_ERROR());
      try {
        work.run();
      } catch (DeviceException e) {
        assertThat(e.call()).isEqualTo(call);
      }
      assertThat(driver.disarm()).as("still armed").isFalse();
      value.segment().fill((byte) 0);
      work.run();
      assertThat(value.segment().get(JAVA_INT, 0)).isOne();
    }
  }

  @Test
  void aQueueNeedsItsDeviceNamed() {
    MemorySegment queue = io.getPtr(Property.TARGETSYNC);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.adopt(HSA, queue))
        .withMessageContaining("An HSA queue does not tell its device");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Interop.adopt(device, HSA, MemorySegment.NULL))
        .withMessageContaining("no default queue");
  }

  @Test
  void aSingleProducerQueueIsRefused() {
    MemorySegment agent = io.getPtr(Property.DEVICE).reinterpret(Long.BYTES);
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    MemorySegment none = MemorySegment.NULL;
    int single = Hsa.HSA_QUEUE_TYPE_SINGLE();
    assertThat(Hsa.hsa_queue_create(agent, 64, single, none, none, -1, -1, cell)).isZero();
    MemorySegment queue = cell.get(ADDRESS, 0);
    try {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Interop.adopt(device, HSA, queue))
          .withMessageContaining("single-producer");
    } finally {
      assertThat(Hsa.hsa_queue_destroy(queue)).isZero();
    }
  }
}
