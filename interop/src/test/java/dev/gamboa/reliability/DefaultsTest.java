package dev.gamboa.reliability;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static dev.gamboa.reliability.Kernels.ONE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.Threads;
import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.contract.Native;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Recorder;
import dev.gamboa.device.Recording;
import dev.gamboa.interop.Interop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Natural programs that would give wrong data, leak or fail if nothing saw to it. */
class DefaultsTest extends RigContract {
  @Test
  void workOnAStreamInsideRecordIsRefused() {
    try (DeviceBuffer x = upload(first, 0);
        DeviceBuffer y = first.allocate(4)) {
      for (Runnable work :
          List.<Runnable>of(
              () -> first.launch(add, ONE, x, 1),
              () -> first.fillInt(x, 1),
              () -> first.copy(y, x),
              () -> first.call(_ -> {}, x))) {
        assertThatIllegalStateException()
            .isThrownBy(() -> device.record(_ -> work.run()))
            .withMessageContaining("use the recorder");
      }
      assertThat(ints(first, x)).containsExactly(0);
    }
  }

  @Test
  void aRecordingClosesItsScratchMemory() {
    Consumer<Recorder> withScratch = recorder -> recorder.closeWithRecording(upload(first, 1));
    try (var _ = device.record(withScratch)) {
      assertThat(device.memoryStats().liveBytes()).isPositive();
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> device.record(withScratch.andThen(_ -> first.replay(null))));
    assertThat(device.memoryStats().liveBytes()).isZero();
  }

  @Test
  void anUpdateDoesNotMoveTwoLayersOntoOneBuffer() {
    try (DeviceBuffer one = upload(first, 0);
        DeviceBuffer two = upload(first, 0)) {
      Launch step = add.prepare(ONE, one, 1);
      try (Recording layers =
          device.record(
              recorder -> {
                recorder.launch(step);
                recorder.launch(step.setBuffer(0, two));
              })) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> layers.update(step.setInt(1, 5)))
            .withMessageContaining("prepare a launch for each");
        first.replay(layers);
      }
      assertThat(List.of(ints(first, one)[0], ints(first, two)[0])).containsExactly(1, 1);
    }
  }

  @Test
  void aRecordedCallThatWorksOnAnotherHandleIsRefused() {
    assumeTrue(rig == Rig.CUDA || rig == Rig.HIP, "Only a graph would skip it");
    MemorySegment bound = Rig.handleOf(first);
    try (Interop io = Interop.of(first);
        DeviceBuffer x = first.allocate(4);
        Recording recording =
            device.record(
                recorder ->
                    recorder.call(
                        _ -> io.check(Native.fill(io, bound, x.handle(), 4, 7), ""), x))) {
      assertThatIllegalStateException()
          .isThrownBy(() -> first.replay(recording))
          .withMessageContaining("queued nothing on the stream that it was given");
    }
  }

  @Test
  void aRecordedCallThatUsesAStreamOfOursRunsAtEachReplay() {
    try (DeviceBuffer x = upload(first, 0);
        Recording recording =
            device.record(recorder -> recorder.call(_ -> first.launch(add, ONE, x, 1), x))) {
      for (int i = 0; i < 3; i++) {
        first.replay(recording);
      }
      assertThat(ints(first, x)).containsExactly(3);
    }
  }

  @Test
  void theScratchOfARecordedCallIsNeverSomeoneElses() {
    try (Interop io = Interop.of(first);
        Recording recording =
            device.record(
                recorder ->
                    recorder.call(
                        on -> {
                          try (DeviceBuffer scratch = second.allocate(4)) {
                            io.check(Native.fill(io, on, scratch.handle(), 4, 9), "fill");
                          }
                        }))) {
      for (int i = 0; i < 3; i++) {
        first.replay(recording);
        try (DeviceBuffer next = upload(second, 1)) {
          second.synchronize();
          first.replay(recording);
          first.synchronize();
          assertThat(ints(second, next)).containsExactly(1);
        }
      }
    }
  }

  @Test
  void sharedMemoryInAnAutomaticArenaIsFreedOnceOutOfReach() {
    for (int i = 0; i < 3; i++) {
      first.fill(device.allocateShared(4096, Arena.ofAuto()), (byte) 1);
    }
    Threads.until(
        () -> {
          System.gc();
          return device.memoryStats().liveBytes() == 0;
        });
  }

  @Test
  void idleCacheMakesRoomForModulesGraphsStreamsAndLaunches() {
    assumeTrue(rig == Rig.CUDA, "The calls are CUDA's");
    try (DeviceBuffer x = upload(first, 0);
        Recording twice =
            device.record(
                recorder -> {
                  recorder.launch(add, ONE, x, 1);
                  recorder.launch(add, ONE, x, 1);
                })) {
      survives("cuModuleLoadDataEx", () -> Kernels.load(device).close());
      survives("cuGraphInstantiateWithFlags", () -> first.replay(twice));
      survives("cuStreamCreate", () -> device.newStream().close());
      survives("cuLaunchKernel", () -> first.launch(add, ONE, x, 1));
      assertThat(ints(first, x)).containsExactly(3);
    }
  }

  private void survives(String call, Runnable action) {
    first.allocate(8 << 20).close();
    rig.driver().fail(call, 0, rig.outOfMemory);
    action.run();
    assertThat(rig.driver().disarm()).isFalse();
    assertThat(device.memoryStats().cachedBytes()).isLessThan(8 << 20);
  }

  @Test
  void idleCacheMakesRoomForAnotherContextOfTheCard() {
    assumeTrue(rig == Rig.CUDA, "Only CUDA has several contexts on a card");
    MemorySegment cell = Arena.ofAuto().allocate(ADDRESS);
    assertThat(Cuda.cuCtxCreate_v4(cell, MemorySegment.NULL, 0, 0)).isZero();
    MemorySegment context = cell.get(ADDRESS, 0);
    assertThat(Cuda.cuStreamCreate(cell, 1)).isZero();
    MemorySegment stream = cell.get(ADDRESS, 0);
    assertThat(Cuda.cuCtxPopCurrent_v2(cell)).isZero();
    long total = device.freeMemoryBytes();
    try (Interop theirs = Interop.adopt(ForeignRuntime.CUDA_DRIVER, stream)) {
      first.allocate(total * 45 / 100).close();
      theirs.stream().allocate(total * 70 / 100).close();
      theirs.stream().allocate(total * 45 / 100).close();
      first.allocate(total * 70 / 100).close();
    }
    assertThat(Cuda.cuCtxPushCurrent_v2(context)).isZero();
    assertThat(Cuda.cuStreamDestroy_v2(stream)).isZero();
    assertThat(Cuda.cuCtxDestroy_v2(context)).isZero();
  }

  @Test
  void runningOutOfMemorySaysWhatIsLive() {
    assumeTrue(rig != Rig.OPENCL, "PoCL has all the machine's memory");
    try (var _ = first.allocate(384 << 20);
        var _ = first.allocate(384 << 20)) {
      assertThatExceptionOfType(DeviceOutOfMemoryException.class)
          .isThrownBy(() -> first.allocate(400_000_000))
          .withMessageContainingAll(
              "400000000 bytes were asked for", "805306368 bytes are live in 2 pooled buffers");
    }
  }
}
