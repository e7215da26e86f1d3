package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.device.Vendor;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class ProgramTest extends KernelContract {
  private static final Grid ONE = Grid.ofGroups(1).group(1);

  @Test
  void aFailedBuildCarriesTheLogWithTheUsersLine() {
    Source source =
        Source.portable("// one\n\n__kernel void k(__global int *x) { x[0] = undeclared_name; }");
    BuildException failure =
        catchThrowableOfType(BuildException.class, () -> device.compile(source));
    assertThat(failure.log()).contains("undeclared_name").containsPattern("[:(]3[:)]");
    assertThat(failure).hasMessageContaining("undeclared_name");
    assertThat(failure.status()).isNotZero();
  }

  @Test
  void takesOptionsAndSourceSavedOnWindows() {
    String text =
        "\uFEFF// größer 大\r\n#define TWICE(x) \\\r\n (2 * (x))\r\n__kernel void k(__global int *x) { *x = TWICE(N); }";
    try (Program program = device.compile(Source.portable(text).withOptions("-DN=21"));
        DeviceBuffer out = stream.allocate(4)) {
      stream.launch(program.kernel("k"), ONE, out);
      assertThat(ints(stream, out)).containsExactly(42);
    }
  }

  @Test
  void compilesItsOwnLanguageWithDynamicSharedMemory() {
    String cuda =
        """
        extern "C" __global__ void reverse(int *x) {
          extern __shared__ int held[];
          held[threadIdx.x] = x[threadIdx.x];
          __syncthreads();
          x[threadIdx.x] = held[blockDim.x - 1 - threadIdx.x];
        }
        """;
    String openCl =
        """
        __kernel void reverse(__local int *held, __global int *x) {
          held[get_local_id(0)] = x[get_local_id(0)];
          barrier(CLK_LOCAL_MEM_FENCE);
          x[get_local_id(0)] = held[get_local_size(0) - 1 - get_local_id(0)];
        }
        """;
    boolean isOpenCl = device.runtimes().contains(ForeignRuntime.OPENCL);
    Source own =
        isOpenCl
            ? Source.openCl(openCl)
            : device.vendor() == Vendor.AMD ? Source.hip(cuda) : Source.cuda(cuda);
    int most = (int) Math.min(device.info().localMemoryBytes() - 1024, 100_000);
    try (Program program = device.compile(own);
        DeviceBuffer values = upload(stream, 1, 2, 3)) {
      stream.launch(
          program.kernel("reverse"), Grid.ofGroups(1).group(3).sharedMemory(most), values);
      assertThat(ints(stream, values)).containsExactly(3, 2, 1);
    }
    assertThatExceptionOfType(UnavailableException.class)
        .isThrownBy(() -> device.compile(isOpenCl ? Source.cuda(cuda) : Source.openCl(openCl)))
        .withMessageContaining("Source.portable");
  }

  @Test
  void loadsItsOwnBinary() {
    MemorySegment binary;
    try (Program compiled =
        device.compile(Source.portable("__kernel void k(__global int *x, int y) { *x += y; }"))) {
      binary = compiled.binary();
    }
    try (Program loaded = device.load(binary);
        DeviceBuffer value = upload(stream, 40)) {
      stream.launch(loaded.kernel("k"), ONE, value, 2);
      assertThat(ints(stream, value)).containsExactly(42);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.launch(loaded.kernel("k"), ONE, value));
    }
  }

  @Test
  void refusesWhatIsNoBinary() {
    for (int size : new int[] {0, 3, 5000}) {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> device.load(MemorySegment.ofArray(Data.randomBytes(size))));
    }
  }

  @Test
  void queuedLaunchesOutliveTheirProgram() {
    try (DeviceBuffer value = upload(stream, 1)) {
      Program program = device.compile(Data.KERNELS);
      Kernel add = program.kernel("add");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> program.kernel("ad"))
          .withMessageContainingAll("'ad'", "saxpy");
      Launch launch = add.prepare(ONE, value, 1, 1);
      stream.launch(launch);
      program.close();
      program.close();
      assertThatIllegalStateException().isThrownBy(() -> stream.launch(launch));
      assertThatIllegalStateException().isThrownBy(() -> program.kernel("add"));
      assertThat(ints(stream, value)).containsExactly(2);
    }
  }

  @Test
  void refusesWhatIsNotPortable() {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(
            () -> device.compile(Source.portable("\n__kernel void k(__global half4 *x) {}")))
        .withMessageContaining("line 2: error: half4");
  }
}
