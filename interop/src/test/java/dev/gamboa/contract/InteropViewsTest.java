package dev.gamboa.contract;

import static dev.gamboa.interop.InteropType.TARGETSYNC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.Threads;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.CudaInterop;
import dev.gamboa.interop.HipInterop;
import dev.gamboa.interop.HsaInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.OpenClInterop;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class InteropViewsTest extends DeviceContract {
  private record Factories(
      ForeignRuntime runtime,
      BiFunction<Device, InteropType, Interop> init,
      Function<DeviceStream, Interop> of,
      BiFunction<Device, MemorySegment, Interop> adopt) {}

  private static final List<Factories> VIEWS =
      List.of(
          new Factories(
              ForeignRuntime.CUDA, CudaInterop::init, CudaInterop::of, CudaInterop::adopt),
          new Factories(
              ForeignRuntime.CUDA_DRIVER,
              CudaDriverInterop::init,
              CudaDriverInterop::of,
              CudaDriverInterop::adopt),
          new Factories(ForeignRuntime.HIP, HipInterop::init, HipInterop::of, HipInterop::adopt),
          new Factories(ForeignRuntime.HSA, HsaInterop::init, HsaInterop::of, HsaInterop::adopt),
          new Factories(
              ForeignRuntime.OPENCL, OpenClInterop::init, OpenClInterop::of, OpenClInterop::adopt));

  @Test
  void aViewsFactoriesGiveThatViewOrThrow() {
    for (Factories view : VIEWS) {
      if (device.runtimes().contains(view.runtime)) {
        try (Interop made = view.init.apply(device, TARGETSYNC);
            Interop seen = view.of.apply(made.stream());
            Interop joined = view.adopt.apply(device, made.getPtr(Property.TARGETSYNC))) {
          for (Interop io : List.of(made, seen, joined)) {
            assertThat(io.foreignRuntime()).isEqualTo(view.runtime);
            assertThat(io.getPtr(Property.TARGETSYNC)).isEqualTo(made.getPtr(Property.TARGETSYNC));
          }
        }
      } else {
        List<Runnable> factories =
            List.of(
                () -> view.init.apply(device, TARGETSYNC).close(),
                () -> view.of.apply(stream).close(),
                () -> view.adopt.apply(device, MemorySegment.NULL).close());
        for (Runnable factory : factories) {
          assertThatExceptionOfType(UnavailableException.class)
              .isThrownBy(factory::run)
              .withMessageContaining("not " + view.runtime);
        }
      }
    }
  }

  @Test
  void aStreamOutlivesABodyThatNamesNoBuffer() throws InterruptedException {
    if (device.isHost()) {
      return;
    }
    Thread closer = Threads.builder(false).unstarted(stream::close);
    try (Interop io = Interop.of(stream)) {
      io.run(
          () -> {
            assertThatIllegalStateException().isThrownBy(stream::close);
            closer.start();
            Threads.until(() -> Threads.isWaiting(closer) || !closer.isAlive());
            assertThat(closer.isAlive()).isTrue();
            stream.synchronize();
          });
      closer.join();
    }
    assertThatIllegalStateException().isThrownBy(stream::synchronize);
  }
}
