package dev.gamboa.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The three formats, made by the real NVRTC and nvFatbin. */
class BinariesTest {
  private static final Source SOURCE =
      Source.cuda("extern \"C\" __global__ void k(int *x, float y) { *x = y; }");
  private final Device device = Devices.get(0);

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  @Test
  void theLogHasWhatPtxasSaidEachTime() {
    for (int i = 0; i < 2; i++) {
      try (Program program = device.compile(SOURCE.withOptions("--ptxas-options=-v"))) {
        assertThat(program.log()).contains("registers");
      }
    }
  }

  private byte[] binary(String format) throws Throwable {
    return binary(SOURCE, format);
  }

  private byte[] binary(Source source, String format) throws Throwable {
    try (Program program =
        device.compile(format.equals("ptx") ? source.withOptions("-arch=compute_80") : source)) {
      return format.equals("fatbin")
          ? fatbinOf(program.binary())
          : program.binary().toArray(JAVA_BYTE);
    }
  }

  static byte[] fatbinOf(MemorySegment cubin) throws Throwable {
    Arena arena = Arena.ofAuto();
    MemorySegment cell = arena.allocate(JAVA_LONG);
    nvFatbin(
        "Create", cell, arena.allocateFrom(ADDRESS, arena.allocateFrom("-compress=false")), 1L);
    long handle = cell.get(JAVA_LONG, 0);
    nvFatbin(
        "AddCubin",
        handle,
        arena.allocate(cubin.byteSize()).copyFrom(cubin),
        cubin.byteSize(),
        arena.allocateFrom("90"),
        arena.allocateFrom("k"));
    nvFatbin("Size", handle, cell);
    MemorySegment fatbin = arena.allocate(cell.get(JAVA_LONG, 0));
    nvFatbin("Get", handle, fatbin);
    return fatbin.toArray(JAVA_BYTE);
  }

  private static void nvFatbin(String function, Object... arguments) throws Throwable {
    Path library =
        Path.of(System.getProperty("gamboa.test.toolchain"), "cuda/lib/libnvfatbin.so.13");
    MemoryLayout[] layouts =
        Stream.of(arguments)
            .map(argument -> argument instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    MemorySegment address =
        SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow("nvFatbin" + function);
    assertThat(
            Linker.nativeLinker()
                .downcallHandle(address, FunctionDescriptor.of(JAVA_INT, layouts))
                .invokeWithArguments(arguments))
        .isEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ptx", "cubin", "fatbin"})
  void loadsAndChecksArguments(String format) throws Throwable {
    byte[] binary = binary(format);
    // PTX from a file has no NUL at its end.
    int length = format.equals("ptx") ? binary.length - 1 : binary.length;
    try (Program program = device.load(MemorySegment.ofArray(binary).asSlice(0, length));
        DeviceStream stream = device.newStream();
        DeviceBuffer out = stream.allocate(4)) {
      stream.launch(program.kernel("k"), Grid.covering(1), out, 42f);
      assertThat(Data.ints(stream, out)).containsExactly(42);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.launch(program.kernel("k"), Grid.covering(1), out, 42.0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cubin", "fatbin"})
  void aTruncatedBinaryNeverReachesTheDriver(String format) throws Throwable {
    byte[] binary = binary(format);
    long loads = TestDriver.named("cuda").calls("cuModuleLoadDataEx");
    for (int length : new int[] {4, 20, 64, binary.length / 2, binary.length - 1}) {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> device.load(MemorySegment.ofArray(binary).asSlice(0, length)))
          .withMessageContaining("truncated");
    }
    assertThat(TestDriver.named("cuda").calls("cuModuleLoadDataEx")).isEqualTo(loads);
  }

  @Test
  void damagedPtxGivesTheDriversLog() {
    BuildException failure =
        catchThrowableOfType(
            BuildException.class,
            () -> device.load(MemorySegment.ofArray(".version 8.0\nnonsense".getBytes(UTF_8))));
    assertThat(failure.statusName()).isEqualTo("CUDA_ERROR_INVALID_PTX");
    assertThat(failure.log().lines()).hasSizeGreaterThan(1);
    assertThat(failure.log()).contains("The PTX is damaged").doesNotContain("newer driver");
  }

  @Test
  void ptxFromALaterReleaseAsksForANewerDriver() {
    MemorySegment ptx = MemorySegment.ofArray(".version 12.0\n".getBytes(UTF_8));
    assertThat(catchThrowableOfType(BuildException.class, () -> device.load(ptx)).log())
        .contains("newer driver");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ptx", "cubin", "fatbin"})
  void findsKernelsAndVariablesByTheirCppNames(String format) throws Throwable {
    Source source =
        Source.cuda(
            "__constant__ int one[1] = {1}; namespace n { __global__ void k(int *x) { *x = one[*x]; } }");
    try (Program program = device.load(MemorySegment.ofArray(binary(source, format)));
        DeviceStream stream = device.newStream()) {
      assertThat(program.kernelNames()).containsExactly("n::k");
      assertThat(Data.ints(stream, program.global("one"))).containsExactly(1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> program.kernel("k").prepare(Grid.covering(1), 0L));
    }
  }

  @Test
  void idleMemoryMakesRoomForAFunctionThatIsLoadedLate() {
    try (Program program = device.compile(SOURCE);
        DeviceStream stream = device.newStream()) {
      stream.allocate(8 << 20).close();
      TestDriver.named("cuda").fail("cuModuleGetFunction", 0, Cuda.CUDA_ERROR_OUT_OF_MEMORY());
      assertThat(program.kernel("k").name()).isEqualTo("k");
      assertThat(device.memoryStats().cachedBytes()).isLessThan(8 << 20);
    }
  }

  @Test
  void handlesWorkWithTheRawBindings() {
    try (Program program = device.compile(SOURCE);
        Interop io = Interop.init(device, InteropType.TARGETSYNC);
        Arena arena = Arena.ofConfined()) {
      MemorySegment function = arena.allocate(ADDRESS);
      io.run(
          () ->
              io.check(
                  Cuda.cuModuleGetFunction(function, program.handle(), arena.allocateFrom("k")),
                  "cuModuleGetFunction"));
      assertThat(function.get(ADDRESS, 0)).isEqualTo(program.kernel("k").handle());
    }
  }
}
