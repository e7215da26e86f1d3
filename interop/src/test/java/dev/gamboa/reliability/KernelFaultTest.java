package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.Threads;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.opencl.OpenCl;
import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Drivers that report a kernel's fault with an everyday status, from every later call. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KernelFaultTest {
  /** Which call is the first after the fault. */
  enum Next {
    SYNCHRONIZE,
    SYNCHRONIZE_ON_A_VIRTUAL_THREAD,
    EVENT,
    FUTURE,
    LAUNCH,
    DOWNLOAD,
    ALLOCATE,
    LOAD,
    CLOSE
  }

  static Stream<Arguments> nvidiasStatuses() {
    return Stream.of(-36, -5, -9999)
        .flatMap(status -> Stream.of(Next.values()).map(next -> Arguments.of(status, next)));
  }

  @ParameterizedTest
  @MethodSource("nvidiasStatuses")
  void onNvidiasOpenCl(int status, Next next) {
    check(
        Rig.OPENCL,
        next,
        stream -> {
          MemorySegment queue = Rig.handleOf(stream);
          Rig.OPENCL.driver().fail("clFinish", 0, status);
          assertThat(OpenCl.clFinish(queue)).isEqualTo(status);
        });
  }

  @ParameterizedTest
  @EnumSource(Next.class)
  void onHip7(Next next) {
    try (var _ = Pose.as("hip-7")) {
      check(
          Rig.HIP,
          next,
          stream -> {
            MemorySegment handle = Rig.handleOf(stream);
            Source trap = Source.hip("extern \"C\" __global__ void stop() { __builtin_trap(); }");
            stream.launch(stream.device().compile(trap).kernel("stop"), Kernels.ONE);
            assertThat(Hip.hipStreamSynchronize(handle)).isEqualTo(Hip.hipErrorInvalidKernelFile());
          });
    }
  }

  private static void check(Rig rig, Next next, Consumer<DeviceStream> faultUnseen) {
    Device device = rig.freshDevice();
    DeviceStream stream = device.newStream();
    DeviceStream idle = device.newStream();
    Program program = Kernels.load(device);
    Kernel add = program.kernel("add");
    DeviceBuffer buffer = stream.allocate(4);
    SharedBuffer shared = device.allocateShared(4);
    SharedBuffer registered = device.register(Arena.global().allocate(4));
    stream.launch(add, Kernels.ONE, registered, 1);
    stream.launch(add, Kernels.ONE, shared, 1);
    try {
      faultUnseen.accept(stream);
      Runnable call =
          switch (next) {
            case SYNCHRONIZE -> stream::synchronize;
            case SYNCHRONIZE_ON_A_VIRTUAL_THREAD ->
                () -> Threads.join(Threads.start(true, stream::synchronize));
            case EVENT -> () -> stream.recordEvent().await();
            case FUTURE -> () -> Threads.join(stream.recordEvent().toFuture());
            case LAUNCH -> () -> stream.launch(add, Kernels.ONE, buffer, 1);
            case DOWNLOAD -> () -> Data.ints(stream, buffer);
            case ALLOCATE -> () -> idle.allocate(64 << 20);
            case LOAD -> () -> Kernels.load(device);
            case CLOSE -> stream::close;
          };
      assertThatThrownBy(call::run).isInstanceOf(DeviceLostException.class);
      assertThatThrownBy(device::newStream).hasMessageContaining("has been lost since");

      List.of(registered, shared, buffer).forEach(DeviceBuffer::close);
      program.close();
      for (DeviceStream each : List.of(stream, idle)) {
        Throwable once = catchThrowable(each::close);
        assertThat(once == null || once instanceof DeviceLostException).as("%s", once).isTrue();
        each.close();
      }
      device.trim();
      assertThat(device.memoryStats().liveBytes()).isZero();
    } finally {
      rig.driver().recover();
    }
    assertThat(rig.driver().violations()).isEmpty();
  }
}
