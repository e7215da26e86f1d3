package dev.gamboa.contract;

import static dev.gamboa.contract.Data.download;
import static dev.gamboa.contract.Data.ints;
import static dev.gamboa.contract.Data.upload;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuiltinsTest extends KernelContract {
  private static final Source BUILTINS = Source.portable(Data.resource("builtins.cl"));

  @Test
  void atomicsCountEveryWorkItem() {
    try (Program program = device.compile(BUILTINS);
        DeviceBuffer signed = upload(stream, 0, 0, 0, Integer.MIN_VALUE, 0, 0, 0);
        DeviceBuffer unsigned = upload(stream, 0, 0, -1, 0, 1);
        DeviceBuffer floats = upload(stream, 0, 0)) {
      stream.launch(
          program.kernel("atomics"), Grid.ofGroups(4).group(25), signed, unsigned, floats);
      assertThat(ints(stream, signed)).containsExactly(200, -4950, -94, -901, -100, 9, 4);
      assertThat(ints(stream, unsigned)).containsExactly(100, -1, 0, 1, Integer.MIN_VALUE + 99);
      assertThat(download(stream, floats).toArray(JAVA_FLOAT)).containsExactly(50f, -25f);
    }
  }

  @Test
  void atomicsTake64Bits() {
    assumeTrue(
        hasExtensions("cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"));
    try (Program program = device.compile(BUILTINS.withOptions("-DWIDE"));
        DeviceBuffer longs = upload(stream, new byte[24]);
        DeviceBuffer sum = upload(stream, new byte[8])) {
      stream.launch(program.kernel("wide_atomics"), Grid.ofGroups(2).group(2), longs, sum);
      assertThat(download(stream, longs).toArray(JAVA_LONG))
          .containsExactly(6L << 32, -4L << 40, -3L << 33);
      assertThat(download(stream, sum).get(JAVA_DOUBLE, 0))
          .isEqualTo(1e100 + 1e100 + 1e100 + 1e100);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "37, 1", "100, 3"})
  void reducesGroupsOfAnySize(int width, int height) {
    long size = (long) width * height;
    try (Program program = device.compile(BUILTINS);
        DeviceBuffer out = stream.allocate(48);
        DeviceBuffer halves = stream.allocate(8)) {
      Kernel reductions = program.kernel("reductions");
      assumeTrue(size <= reductions.maxGroupSize());
      stream.launch(reductions, Grid.ofGroups(2).group(width, height), out, halves);
      long sum = (size * (size - 1) / 2) << 32;
      assertThat(download(stream, out).toArray(JAVA_LONG))
          .containsExactly(sum, 8 - size, size - 1, sum, 8 - size, size);
      assertThat(download(stream, halves).toArray(JAVA_FLOAT))
          .containsExactly(size / 2f, size / 2f);
    }
  }

  @Test
  void commonFunctionsMeanWhatOpenClSays() {
    try (Program program = device.compile(BUILTINS);
        DeviceBuffer longs = stream.allocate(72);
        DeviceBuffer floats = stream.allocate(28)) {
      stream.launch(program.kernel("common"), Grid.ofGroups(1).group(1), longs, floats, 5);
      assertThat(download(stream, longs).toArray(JAVA_LONG))
          .containsExactly(3, 5, 4, 0xFFFF_FFFFL, 31, 29, 7, Long.MAX_VALUE, 17);
      assertThat(download(stream, floats).toArray(JAVA_FLOAT))
          .containsExactly(11f, 3f, -3f, Float.NEGATIVE_INFINITY, Float.MAX_VALUE, 1f, 8f);
    }
  }

  @Test
  @Tag("linking")
  void anUndefinedSymbolFailsTheBuildByName() {
    Source source =
        Source.portable(
            "float missing_helper(float);\n"
                + "__kernel void k(__global float *x) { *x = missing_helper(*x); }");
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.compile(source))
        .withMessageContaining("missing_helper");
  }
}
