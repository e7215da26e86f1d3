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
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Vectors in portable source are OpenCL's on every device. */
class VectorsTest extends KernelContract {
  private static final String TEXT = Data.resource("vectors.cl");
  private static final Grid ONE = Grid.ofGroups(1).group(1);

  /** One build serves them all, as builds are most of a test's time. */
  @Test
  void vectorsMeanWhatOpenClSays() {
    try (Program program = device.compile(Source.portable(TEXT))) {
      assertThat(failedChecks(program)).isSubsetOf(driversOwnFaults());
      vectorsAreArguments(program.kernel("by_value"));
      aSwizzleLeavesTheOtherLanesOfMemory(program.kernel("mirror"));
      anIntIsAPixel(program.kernel("halve"));
    }
  }

  /** Oclgrind gets some comparisons and shifts of vectors wrong, in plain OpenCL C too. */
  private List<String> driversOwnFaults() {
    if (!device.info().name().startsWith("Oclgrind")) {
      return List.of();
    }
    try (Program plain = device.compile(Source.openCl(TEXT))) {
      return failedChecks(plain);
    }
  }

  private List<String> failedChecks(Program program) {
    List<String> lines = TEXT.lines().toList();
    int count = (int) lines.stream().filter(line -> line.matches(" +(CHECK|SAME)\\(.*")).count();
    try (DeviceBuffer made = upload(stream, 0);
        DeviceBuffer failed = upload(stream, new int[count]);
        DeviceBuffer memory = upload(stream, new int[16])) {
      stream.launch(program.kernel("checks"), ONE, made, failed, memory, 1);
      assertThat(ints(stream, made)).containsExactly(count);
      return Arrays.stream(ints(stream, failed))
          .filter(line -> line > 0)
          .mapToObj(line -> lines.get(line - 1))
          .toList();
    }
  }

  private void vectorsAreArguments(Kernel kernel) {
    MemorySegment three = MemorySegment.ofArray(new float[] {0, 0, 20, 0});
    MemorySegment two = MemorySegment.ofArray(new byte[] {0, (byte) 200});
    long[] lanes = new long[16];
    lanes[15] = 3000;
    MemorySegment sixteen = MemorySegment.ofArray(lanes);
    try (DeviceBuffer out = stream.allocate(8)) {
      stream.launch(kernel, ONE, (byte) 1, three, two, sixteen, out);
      assertThat(download(stream, out).toArray(JAVA_LONG)).containsExactly(3221);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kernel.prepare(ONE, (byte) 1, three.asSlice(0, 12), two, sixteen, out))
          .withMessageContaining("float3 a");
    }
  }

  private void aSwizzleLeavesTheOtherLanesOfMemory(Kernel mirror) {
    try (DeviceBuffer points =
        upload(stream, MemorySegment.ofArray(new float[] {1, 2, 3, 4, 50, 60, 70, 80}))) {
      stream.launch(mirror, Grid.ofGroups(1).group(2).localMemory(32), points);
      assertThat(download(stream, points).toArray(JAVA_FLOAT))
          .containsExactly(71, 61, 51, 4, 3, 2, 1, 80);
    }
  }

  private void anIntIsAPixel(Kernel halve) {
    try (DeviceBuffer pixel = stream.allocateFrom(MemorySegment.ofArray(new int[] {0x80604020}))) {
      stream.launch(halve, ONE, pixel);
      assertThat(ints(stream, pixel)).containsExactly(0x40302010);
    }
  }

  /** C++ would take the last operand for every lane, and each number for a whole vector. */
  @Test
  void aFormThatIsNotRewrittenDoesNotBuildAsCpp() {
    assumeFalse(device.runtimes().contains(ForeignRuntime.OPENCL), "its compiler reads OpenCL C");
    for (String elements : List.of("(__typeof__(*x))(1, 2)", "1, 2")) {
      Source source =
          Source.portable(
              "kernel void k(global int2 *x) { int2 v[] = {" + elements + "}; *x = v[0]; }");
      assertThatExceptionOfType(BuildException.class)
          .isThrownBy(() -> device.compile(source))
          .withMessageContaining("vector");
    }
  }

  @Test
  void vectorsOfHalfAreRefused() {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.compile(Source.portable("#define V(n) half##n\nV(4) a;")))
        .withMessageContaining("line 2: error: half4 is not portable");
  }
}
