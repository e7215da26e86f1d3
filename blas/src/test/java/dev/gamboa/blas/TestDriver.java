package dev.gamboa.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;

/** The controls of the CUDA or HIP test driver behind a device, and of its BLAS stand-in. */
record TestDriver(Device device) {
  interface Gate extends AutoCloseable {
    @Override
    void close();
  }

  boolean isCuda() {
    return device.runtimes().contains(ForeignRuntime.CUDA);
  }

  /** Checks that nothing is left on the device, and that its driver saw no rule broken. */
  void assertClean() {
    device.trim();
    assertThat(device.memoryStats().liveBytes()).as("live bytes").isZero();
    if (!TestDevices.isOpenCl(device)) {
      assertThat(text("violations")).as("violations").isEmpty();
      assertThat(text("leaks")).as("leaks").isEmpty();
    }
  }

  /** Keeps a stream's later work from running until the result is closed. */
  Gate hold(DeviceStream stream) {
    MemorySegment handle = handleOf(stream);
    control("hold", handle);
    return () -> control("release", handle);
  }

  static MemorySegment handleOf(DeviceStream stream) {
    MemorySegment[] handle = new MemorySegment[1];
    stream.call(given -> handle[0] = given);
    return handle[0];
  }

  void fail(String function, long skip, int status) {
    control("fail", Arena.ofAuto().allocateFrom(function), skip, status);
  }

  long lastWorkspace() {
    return call(Blas.libraryFor(device).orElseThrow(), "blas_workspace");
  }

  private String text(String function) {
    MemorySegment text = Arena.ofAuto().allocate(1 << 16);
    control(function, text, text.byteSize());
    return text.getString(0);
  }

  private void control(String function, Object... arguments) {
    var _ = call(isCuda() ? Cuda.library() : Hip.library(), function, arguments);
  }

  private static long call(NativeLibrary library, String function, Object... arguments) {
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(x -> x instanceof Integer ? JAVA_INT : x instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    MemorySegment address =
        SymbolLookup.libraryLookup(library.file().orElseThrow(), Arena.global())
            .findOrThrow("gamboa_test_" + function);
    return (long)
        Failable.get(
            () ->
                Linker.nativeLinker()
                    .downcallHandle(address, FunctionDescriptor.of(JAVA_LONG, layouts))
                    .invokeWithArguments(arguments));
  }
}
