package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.Threads;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.ArraySection;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.UnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a driver makes its caller wait for holds up no other user of the stream. */
class DriverWaitsTest extends PosedTest {
  enum Operation {
    COPY,
    COPY_OF_MANAGED,
    COPY_OF_BORROWED,
    UPLOAD,
    SECTION,
    FILL,
    FILL_OF_MANAGED,
    REPLAY
  }

  static Stream<Arguments> waitingOperations() {
    return Stream.concat(
        Stream.of(Operation.values()).map(operation -> Arguments.of(Rig.HIP, operation)),
        Stream.of(Operation.COPY, Operation.COPY_OF_BORROWED, Operation.UPLOAD, Operation.SECTION)
            .map(operation -> Arguments.of(Rig.CUDA, operation)));
  }

  @ParameterizedTest
  @MethodSource("waitingOperations")
  void theStreamStaysUsableMeanwhile(Rig rig, Operation operation) {
    Device device = rig.device();
    try (Pinned pinned = Pinned.allocate(rig);
        DeviceStream stream = device.newStream();
        DeviceBuffer other = stream.allocate(4);
        SharedBuffer source = device.allocateShared(4);
        SharedBuffer shared = device.allocateShared(4);
        SharedBuffer managed = device.allocateManaged(4);
        DeviceBuffer borrowed = stream.borrow(pinned.segment(), 4);
        Recording recording =
            device.record(
                recorder -> {
                  recorder.fill(other, (byte) 0);
                  recorder.fill(shared, (byte) 7);
                })) {
      source.segment().fill((byte) 7);
      ArraySection whole = ArraySection.of(JAVA_INT, 1);
      Runnable run =
          switch (operation) {
            case COPY -> () -> stream.copy(source, shared);
            case COPY_OF_MANAGED -> () -> stream.copy(source, managed);
            case COPY_OF_BORROWED -> () -> stream.copy(source, borrowed);
            case UPLOAD -> () -> stream.copy(source.segment(), shared);
            case SECTION -> () -> stream.copy(source, whole, shared, whole);
            case FILL -> () -> stream.fill(shared, (byte) 7);
            case FILL_OF_MANAGED -> () -> stream.fill(managed, (byte) 7);
            case REPLAY -> () -> stream.replay(recording);
          };
      CompletableFuture<Void> waiting;
      try (var _ = rig.hold(stream)) {
        waiting = Threads.start(false, run);
        rig.awaitBlockedThreads(1);
        // This also leaves the stream busy again when the wait ends.
        Threads.join(Threads.start(false, () -> stream.fill(other, (byte) 1)));
        assertThat(waiting).isNotDone();
      }
      Threads.join(waiting);
      stream.synchronize();
      MemorySegment target =
          switch (operation) {
            case COPY_OF_MANAGED, FILL_OF_MANAGED -> managed.segment();
            case COPY_OF_BORROWED -> pinned.segment();
            default -> shared.segment();
          };
      assertThat(target.get(JAVA_INT, 0)).isEqualTo(0x07070707);
    }
  }

  @Test
  void aFillOfSharedMemoryIsQueuedOnHip7() {
    Device device = deviceOf(Rig.HIP, "hip-7");
    try (DeviceStream stream = device.newStream();
        SharedBuffer shared = device.allocateShared(4);
        var _ = Rig.HIP.hold(stream)) {
      Threads.join(Threads.start(false, () -> stream.fill(shared, (byte) 1)));
      assertThat(shared.segment().get(JAVA_INT, 0)).isZero();
    }
  }

  /** More virtual threads than there are carriers wait in the driver, and one more still runs. */
  @Test
  void loadsThatWaitForTheContextKeepNoLockOrCarrier() {
    Device device = deviceOf(Rig.CUDA, "loads-wait");
    int count = Math.min(Runtime.getRuntime().availableProcessors(), 15);
    List<Program> programs = Stream.generate(() -> Kernels.load(device)).limit(count).toList();
    List<CompletableFuture<Void>> loads = new ArrayList<>();
    try (DeviceStream stream = device.newStream();
        DeviceBuffer buffer = stream.allocate(4);
        var _ = Rig.CUDA.hold(stream)) {
      for (Program program : programs) {
        loads.add(Threads.start(true, () -> program.kernel("add")));
        loads.add(Threads.start(true, () -> Kernels.load(device).close()));
      }
      Rig.CUDA.awaitBlockedThreads(2 * count);
      Threads.join(Threads.start(true, () -> stream.fill(buffer, (byte) 1)));
    }
    loads.forEach(Threads::join);
    programs.forEach(Program::close);
  }

  @Test
  void hip64RefusesToCaptureAFillThatItsGraphWouldDrop() {
    Device device = deviceOf(Rig.HIP, "hip-6.4");
    MemorySegment graph = Arena.ofAuto().allocate(ADDRESS);
    try (DeviceStream stream = device.newStream();
        SharedBuffer shared = device.allocateShared(4)) {
      MemorySegment handle = Rig.handleOf(stream);
      assertThat(Hip.hipStreamBeginCapture(handle, Hip.hipStreamCaptureModeRelaxed())).isZero();
      Throwable refusal = catchThrowable(() -> stream.fill(shared, (byte) 1));
      assertThat(Hip.hipStreamEndCapture(handle, graph)).isZero();
      assertThat(Hip.hipGraphDestroy(graph.get(ADDRESS, 0))).isZero();
      assertThat(refusal).isInstanceOf(UnavailableException.class).hasMessageContaining("HIP 6.4");
    }
  }
}
