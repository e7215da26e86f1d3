package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.Threads;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceEvent;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What was queued before its owner began to capture a stream. A spoilt capture fails the test. */
@Timeout(60)
@ParameterizedClass(name = "{0}")
@EnumSource(names = {"CUDA", "HIP"})
class CaptureTest {
  @Parameter Rig rig;
  private Device device;
  private DeviceStream owner;
  private MemorySegment handle;
  private Interop adopted;
  private DeviceStream stream;

  @BeforeEach
  void adopt() {
    device = rig.device();
    owner = device.newStream();
    handle = Rig.handleOf(owner);
    adopted = Interop.adopt(device, rig.runtime, handle);
    stream = adopted.stream();
  }

  @AfterEach
  void leavesNothingBehind() {
    adopted.close();
    owner.close();
    Rig.assertAllClean();
  }

  private void capturing(Runnable action) {
    boolean cuda = rig == Rig.CUDA;
    try (Interop io = Interop.init(device, InteropType.TARGET, ForeignRuntime.CUDA_DRIVER)) {
      assertThat(cuda ? Cuda.cuCtxPushCurrent_v2(io.getPtr(Property.DEVICE_CONTEXT)) : 0).isZero();
    }
    assertThat(
            cuda ? Cuda.cuStreamBeginCapture_v2(handle, 0) : Hip.hipStreamBeginCapture(handle, 0))
        .isZero();
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    try {
      action.run();
    } finally {
      assertThat(
              cuda ? Cuda.cuStreamEndCapture(handle, cell) : Hip.hipStreamEndCapture(handle, cell))
          .isZero();
      MemorySegment graph = cell.get(ADDRESS, 0);
      assertThat(cuda ? Cuda.cuGraphDestroy(graph) : Hip.hipGraphDestroy(graph)).isZero();
      assertThat(cuda ? Cuda.cuCtxPopCurrent_v2(cell) : 0).isZero();
    }
  }

  @Test
  void anEarlierEventCanBeAskedAboutAndCompletesAfterwards() {
    DeviceEvent event = stream.recordEvent();
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    capturing(
        () -> {
          var _ = event.isDone();
          futures.add(event.toFuture());
          event.await();
        });
    Threads.join(futures.getFirst());
  }

  @Test
  void hipHidesTheEarlierEventsOfOurOwnStream() {
    DeviceEvent event = owner.recordEvent();
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    capturing(
        () -> {
          var _ = event.isDone();
          futures.add(event.toFuture());
          Throwable refusal = catchThrowable(event::await);
          if (rig == Rig.HIP) {
            assertThat(refusal).hasMessageContaining("being captured");
          } else {
            assertThat(refusal).isNull();
          }
        });
    Threads.join(futures.getFirst());
  }

  @Test
  void anotherStreamCanStageCopiesMeanwhile() {
    try (DeviceBuffer earlier = Data.upload(stream, 1);
        DeviceStream other = device.newStream()) {
      capturing(() -> Data.upload(other, 2).close());
      assertThat(Data.ints(stream, earlier)).containsExactly(1);
    }
  }

  @Test
  void theEventsOfAStreamClosedMeanwhileFailRatherThanHang() {
    try (var _ = rig.driver().hold(handle)) {
      DeviceEvent event = stream.recordEvent();
      capturing(adopted::close);
      List<Runnable> questions =
          List.of(event::isDone, event::await, () -> Threads.join(event.toFuture()));
      for (Runnable question : questions) {
        assertThatIllegalStateException()
            .isThrownBy(question::run)
            .withMessageContaining("closed during a capture");
      }
    }
  }

  @Test
  void runningOutOfMemoryMeanwhileDoesNotWaitForTheDevice() {
    DeviceBuffer used = Data.upload(stream, 1);
    try (DeviceStream other = device.newStream()) {
      capturing(
          () -> {
            adopted.close();
            used.close();
            rig.driver().fail(rig == Rig.CUDA ? "cuMemAlloc_v2" : "hipMalloc", 0, rig.outOfMemory);
            other.allocate(8 << 20).close();
            assertThat(rig.driver().disarm()).as("still armed").isFalse();
          });
    }
  }

  @Test
  void borrowedMemoryIsNotGivenBackUnderEarlierWork() {
    AtomicBoolean released = new AtomicBoolean();
    try (DeviceBuffer memory = owner.allocate(4);
        DeviceBuffer borrowed = stream.borrow(memory.handle(), 4, () -> released.set(true))) {
      stream.fill(borrowed, (byte) 1);
      capturing(
          () ->
              assertThatIllegalStateException()
                  .isThrownBy(borrowed::close)
                  .withMessageContaining("being captured"));
      assertThat(released).isFalse();
    }
    assertThat(released).isTrue();
  }
}
