package dev.gamboa.contract;

import static dev.gamboa.contract.Data.download;
import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Portable source means on every device what OpenCL C says. */
class PortableTest extends KernelContract {
  private static final Source SPACES = Source.portable(Data.resource("spaces.cl"));

  /** Each line is an expression and its value. The operands are read from memory. */
  private static final String EXPRESSIONS =
      """
      abs((short)-(one * 300)) - abs((short)(one * 1000)) < 0   => 1
      abs((char)(one * -128))                                   => 128
      sizeof(abs((char)one)) + sizeof(min((short)one, (short)2)) => 3
      as_int(clamp(nothing, 0.0f, 1.0f))                        => 0
      clamp((char)(one * -3), 0, 255)                           => 0
      clz(one > 0)                                              => 31
      clz((uchar)one)                                           => 7
      clz(one ? (uchar)one : (uchar)2) + clz('a')               => 56
      popcount((short)-one)                                     => 16
      min(-5L * one, one) + max(one, 3L << 32)                  => 12884901883
      mad(one, 16777217, 2)                                     => 16777219
      sizeof(pow(1.5f, one)) + sizeof(fmax(1.5f, one))          => 8
      sqrt(49 * one)                                            => 7
      (ulong)(12345 * one) * 0x7000000000000001ULL % 1000       => 985
      sizeof(long long) + sizeof(1LL) + sizeof(1L)              => 24
      one << (32 + one) | 256 >> (36 * one)                     => 18
      (long)one << 64 + 33 * one                                => 8589934592
      (shifted <<= 33 * one, shifted >>= 32 * one)              => 6
      (char)(200 * one) + '\\xff'                               => -57
      sizeof(Aligned) * 100 + sizeof(Packed)                    => 1605
      mad_sat(LONG_MAX * one, -2L, LONG_MAX)                    => -9223372036854775807
      add_sat((uchar)(200 * one), (uchar)100)                   => 255
      rotate(0x80000001u * one, 33u)                            => 3
      upsample((short)-one, (ushort)2)                          => -65534
      convert_uchar_sat_rte(2.5f * one) + convert_int_sat(nothing) => 2
      convert_float_rtz(16777219 * one)                         => 16777218
      select(1, 2, one) + bitselect(0xf0, 0x0f, 0x3c * one)     => 206
      round(native_exp(0.0f * one)) + round(half_sqrt(16.0f * one)) => 5
      __OPENCL_VERSION__ >= CL_VERSION_1_2 && __ENDIAN_LITTLE__ => 1
      any(-one) + all((short)one) + sizeof(one < 2)             => 5
      new + class                                               => 3
      FAST + TILE                                               => 6
      """;

  @Test
  void expressionsHaveOpenClsValues() {
    // Oclgrind's own mad_sat of long is wrong.
    boolean oclgrind = device.info().name().startsWith("Oclgrind");
    List<String[]> cases =
        EXPRESSIONS
            .lines()
            .filter(line -> !(oclgrind && line.startsWith("mad_sat")))
            .map(line -> line.split(" +=> ", 2))
            .toList();
    StringBuilder text =
        new StringBuilder(
            """
            typedef struct { float x, y, z; } __attribute__((aligned(16))) Aligned;
            typedef struct { char c; int i; } __attribute__((packed)) Packed;
            kernel void k(global long *out, int one, float nothing) {
              int new = one, class = 2;
              uchar shifted = 3 * one;
            """);
    cases.forEach(line -> text.append("*out++ = ").append(line[0]).append(";\n"));
    Source source = Source.portable(text + "}").withOptions("-DFAST -D TILE=5 -cl-mad-enable");
    try (Program program = device.compile(source);
        DeviceBuffer out = stream.allocate(8L * cases.size())) {
      stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), out, 1, Float.NaN);
      long[] values = download(stream, out).toArray(JAVA_LONG);
      assertThat(
              IntStream.range(0, values.length).mapToObj(i -> cases.get(i)[0] + " is " + values[i]))
          .containsExactlyElementsOf(
              cases.stream().map(line -> line[0] + " is " + line[1]).toList());
    }
  }

  /** One build serves them all, as builds are most of a test's time. */
  @Test
  void addressSpacesAndGroupsMeanWhatOpenClSays() {
    try (Program program = device.compile(SPACES)) {
      pointersReachLocalAndConstantMemory(program);
      theRequiredGroupIsChosen(program);
      groupsCopyTogether(program);
      halvesAreLoadedAndStored(program);
      subGroupsReduceAndShuffle(program);
    }
  }

  private void pointersReachLocalAndConstantMemory(Program program) {
    try (DeviceBuffer out = stream.allocate(32);
        DeviceBuffer weights = upload(stream, 1, 1, 1, -1)) {
      Grid grid = Grid.ofGroups(2).group(4).localMemory(4, 16, 32);
      stream.launch(program.kernel("mirror"), grid, out, weights);
      assertThat(ints(stream, out))
          .containsExactly(44444, 33333, 22222, -11111, 44444, 33333, 22222, -11111);
      stream.launch(program.kernel("seven"), Grid.ofGroups(1).group(1).sharedMemory(4), out);
      assertThat(ints(stream, out)).startsWith(7);
    }
  }

  private void theRequiredGroupIsChosen(Program program) {
    try (DeviceBuffer out = stream.allocate(12)) {
      Kernel shaped = program.kernel("shaped");
      stream.launch(shaped, Grid.covering(32, 2), out);
      assertThat(ints(stream, out)).containsExactly(8, 2, 4);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.launch(shaped, Grid.ofGroups(1).group(4), out))
          .withMessageContaining("[8, 2, 1]");
    }
  }

  private void groupsCopyTogether(Program program) {
    try (DeviceBuffer data = upload(stream, 1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0)) {
      stream.launch(program.kernel("copies"), Grid.ofGroups(1).group(2).localMemory(12), data);
      assertThat(ints(stream, data)).endsWith(1, 3, 5, 1, 0, 3);
    }
  }

  private void halvesAreLoadedAndStored(Program program) {
    try (DeviceBuffer halves = upload(stream, 0x0001_c100);
        DeviceBuffer floats = upload(stream, 0, 0, Float.floatToIntBits(1.0009f))) {
      stream.launch(program.kernel("halves"), Grid.ofGroups(1).group(1), halves, floats);
      assertThat(download(stream, floats).toArray(JAVA_FLOAT)).startsWith(-2.5f, 0x1p-24f);
      assertThat(ints(stream, halves)).containsExactly(0x3c00_3c01);
    }
  }

  /** The last sub-group is short. A device that has none leaves the zeros. */
  private void subGroupsReduceAndShuffle(Program program) {
    int items = Math.min(70, program.kernel("lanes").maxGroupSize());
    try (DeviceBuffer out = upload(stream, new byte[64 * items])) {
      stream.launch(program.kernel("lanes"), Grid.ofGroups(1).group(items), out);
      long[] rows = download(stream, out).toArray(JAVA_LONG);
      if (rows[0] == 0 && device.runtimes().contains(ForeignRuntime.OPENCL)) {
        return;
      }
      for (int item = 0; item < items; item++) {
        long lane = item % rows[0];
        long size = Math.min(rows[0], items - (item - lane));
        long sum = ((size * (size - 1) / 2) << 32) + size;
        assertThat(Arrays.copyOfRange(rows, 8 * item, 8 * item + 8))
            .containsExactly(
                size, lane, sum, size + 5, size + 6, 3 * (size - 1 - lane), lane ^ 1, 2);
      }
    }
  }

  @Test
  void whatOnlyOpenClHasDrawsAWarningThereAndIsRefusedElsewhere() {
    assumeFalse(
        device.info().name().startsWith("llvmpipe"), "rusticl keeps no log of a good build");
    String reason = "not portable: only OpenCL devices have get_work_dim";
    Source source =
        Source.portable(
            "kernel void k(global int *out) {\n#if 0\nsampler_t s;\n#endif\n*out = get_work_dim(); }");
    if (device.runtimes().contains(ForeignRuntime.OPENCL)) {
      try (Program program = device.compile(source)) {
        assertThat(program.log()).contains(reason).doesNotContain("sampler_t");
      }
    } else {
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> device.compile(source))
          .withMessageContaining("line 5: error: " + reason);
    }
  }
}
