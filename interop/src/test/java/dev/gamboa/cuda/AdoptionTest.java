package dev.gamboa.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Vendor;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.Interop;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptionTest {
  private final TestDriver driver = TestDriver.named("cuda");

  @AfterEach
  void leavesNothingBehind() {
    assertThat(driver.contextDepth()).isZero();
    TestDriver.assertAllClean();
  }

  @ParameterizedTest
  @EnumSource(names = {"CUDA", "CUDA_DRIVER"})
  void aStreamOfAnotherContextIsAdoptedUsedAndLeftWorking(ForeignRuntime runtime) {
    try (Owner owner = new Owner(1)) {
      owner.fill(40);
      try (Interop io = Interop.adopt(runtime, owner.stream);
          Program program = io.stream().device().compile(Data.KERNELS);
          DeviceBuffer theirs = io.stream().borrow(owner.memory, 8);
          DeviceBuffer ours = Data.upload(io.stream(), 7);
          Interop view = Interop.of(io.stream(), ForeignRuntime.CUDA_DRIVER)) {
        assertThat(io.deviceNum()).isOne();
        assertThat(io.stream().device()).isNotEqualTo(Devices.get(1));
        assertThat(((CudaDriverInterop) view).deviceContext()).isEqualTo(owner.context);
        io.stream().copy(ours, theirs);
        io.stream().launch(program.kernel("add"), Grid.covering(2), theirs, 2, 2);
      }
      assertThat(driver.pending(owner.stream)).isZero();
      assertThat(owner.currentContext()).isEqualTo(owner.context);
      assertThat(owner.read()).containsExactly(9, 42);
    }
  }

  @Test
  void ourOwnWorkLeavesTheCallersContextCurrent() {
    try (Owner owner = new Owner(0)) {
      try (DeviceStream stream = Devices.get(1).newStream();
          DeviceBuffer buffer = Data.upload(stream, 1)) {
        assertThat(Data.ints(stream, buffer)).containsExactly(1);
        assertThat(owner.currentContext()).isEqualTo(owner.context);
        assertThat(driver.contextDepth()).isOne();
      }
      Devices.get(1).trim();
    }
  }

  @Test
  void hipOnNvidiaIsTheCudaStreamThatItIs() {
    try (Owner owner = new Owner(1);
        Interop io = Interop.adopt(Devices.get(1), ForeignRuntime.HIP, owner.stream)) {
      assertThat(((HipInterop) io).deviceContext()).isEqualTo(owner.context);
      assertThat(io.vendor()).isEqualTo(Vendor.NVIDIA);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Interop.adopt(Devices.get(0), ForeignRuntime.CUDA, owner.stream))
          .withMessageContaining("not of device 0");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1})
  void theLegacyDefaultStreamIsOfTheNamedDevice(long address) {
    MemorySegment legacy = MemorySegment.ofAddress(address);
    try (Interop io = Interop.adopt(Devices.get(1), ForeignRuntime.CUDA, legacy);
        DeviceBuffer buffer = Data.upload(io.stream(), 3)) {
      assertThat(io.stream().device()).isEqualTo(Devices.get(1));
      assertThat(Data.ints(io.stream(), buffer)).containsExactly(3);
    }
  }

  @Test
  void aCapturedStreamTakesOnlyWhatAGraphCanHold() {
    try (Owner owner = new Owner(0)) {
      owner.fill(0);
      try (Interop io = Interop.adopt(ForeignRuntime.CUDA, owner.stream);
          Program program = io.stream().device().compile(Data.KERNELS);
          DeviceBuffer theirs = io.stream().borrow(owner.memory, 8)) {
        DeviceStream stream = io.stream();
        owner.beginCapture();
        stream.launch(program.kernel("add"), Grid.covering(1), theirs, 5, 1);
        stream.copy(theirs.slice(0, 4), theirs.slice(4, 4));
        io.use();
        List<Runnable> refused =
            List.of(
                () -> stream.allocate(8),
                () -> stream.copy(MemorySegment.ofArray(new int[1]), theirs),
                () -> stream.copy(theirs, MemorySegment.ofArray(new int[2])),
                stream::recordEvent,
                stream::synchronize);
        refused.forEach(
            call ->
                assertThatIllegalStateException()
                    .isThrownBy(call::run)
                    .withMessageContaining("captured"));
        owner.endCaptureAndRunTwice();
      }
      assertThat(owner.read()).containsExactly(10, 10);
    }
  }

  @Test
  void anAdoptionCanBeginAndEndInsideACapture() {
    try (Owner owner = new Owner(0)) {
      owner.fill(0);
      Program program;
      try (Interop before = Interop.adopt(ForeignRuntime.CUDA, owner.stream)) {
        program = before.stream().device().compile(Data.KERNELS);
      }
      owner.beginCapture();
      try (Interop io = Interop.adopt(ForeignRuntime.CUDA, owner.stream);
          DeviceBuffer theirs = io.stream().borrow(owner.memory, 8)) {
        io.stream().launch(program.kernel("add"), Grid.covering(2), theirs, 3, 2);
      }
      owner.endCaptureAndRunTwice();
      assertThat(owner.read()).containsExactly(6, 6);
      try (Interop after = Interop.adopt(ForeignRuntime.CUDA, owner.stream)) {
        program.close();
        after.stream().device().trim();
      }
    }
  }

  @Test
  void workOnOurOwnStreamsDoesNotSpoilAGlobalCapture() {
    try (Owner owner = new Owner(0)) {
      owner.beginCapture();
      owner.fill(1);
      try (DeviceStream stream = Devices.get(0).newStream();
          Program program = Devices.get(0).compile(Data.KERNELS);
          DeviceBuffer buffer = Data.upload(stream, 1)) {
        stream.launch(program.kernel("add"), Grid.covering(1), buffer, 1, 1);
        assertThat(Data.ints(stream, buffer)).containsExactly(2);
      }
      Devices.get(0).trim();
      owner.endCaptureAndRunTwice();
    }
  }
}
