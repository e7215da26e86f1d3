package dev.gamboa.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels whose own attributes fix their clusters or their groups. */
class ClustersTest {
  private static final Source SOURCE =
      Source.cuda(
          """
          #define SHAPE(int_x) (int_x) { x[0] = gridDim.x; x[1] = gridDim.y; x[2] = blockDim.x; x[3] = blockDim.y; }
          extern "C" {
          __global__ void any SHAPE(int *x)
          __global__ void __cluster_dims__(2, 3, 1) fixed SHAPE(int *x)
          __global__ void __cluster_dims__() some SHAPE(int *x)
          __global__ void __block_size__((8, 2, 1)) sized SHAPE(int *x)
          __global__ void __block_size__((8, 1, 1), (4, 1, 1)) both SHAPE(int *x)
          }
          """);
  private final Device device = Devices.get(0);
  private final DeviceStream stream = device.newStream();
  private final DeviceBuffer out = stream.allocate(16);

  @AfterEach
  void leavesNothingBehind() {
    out.close();
    stream.close();
    TestDriver.assertAllClean();
  }

  private Program program(String format) throws Throwable {
    if (format.equals("source")) {
      return device.compile(SOURCE);
    }
    try (Program compiled = device.compile(SOURCE)) {
      return device.load(
          format.equals("cubin")
              ? compiled.binary()
              : MemorySegment.ofArray(BinariesTest.fatbinOf(compiled.binary())));
    }
  }

  private int[] shape(Kernel kernel, Grid grid) {
    stream.launch(kernel, grid, out);
    return Data.ints(stream, out);
  }

  private void assertRefused(Kernel kernel, Grid grid, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.prepare(grid, out))
        .withMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "cubin", "fatbin"})
  void aGridConsistsOfTheKernelsClusters(String format) throws Throwable {
    try (Program program = program(format)) {
      Kernel fixed = program.kernel("fixed");
      assertThat(shape(fixed, Grid.covering(9, 1).group(4, 1))).containsExactly(4, 3, 4, 1);
      assertThat(shape(fixed, Grid.ofGroups(2, 3).group(1).cluster(2, 3, 1)))
          .containsExactly(2, 3, 1, 1);
      assertRefused(fixed, Grid.ofGroups(3, 3), "clusters of 2 groups");
      assertRefused(fixed, Grid.ofGroups(6, 6).cluster(2, 1, 1), "requires clusters of [2, 3, 1]");
      assertRefused(program.kernel("some"), Grid.ofGroups(2), "requires clusters,");
      assertThat(shape(program.kernel("some"), Grid.ofGroups(2).group(1).cluster(2, 1, 1)))
          .containsExactly(2, 1, 1, 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "cubin"})
  void aGridCountsGroupsThoughTheDriverCountsClusters(String format) throws Throwable {
    try (Program program = program(format)) {
      Kernel both = program.kernel("both");
      assertThat(shape(program.kernel("sized"), Grid.covering(17, 3))).containsExactly(3, 2, 8, 2);
      assertThat(shape(both, Grid.covering(33))).containsExactly(8, 1, 8, 1);
      assertThat(both.suggestedGroupSize(0)).isEqualTo(8);
      assertRefused(both, Grid.ofGroups(4).group(16), "requires groups of [8, 1, 1]");
      assertRefused(both, Grid.exactly(40), "clusters of 32 work-items");
      Launch launch = both.prepare(Grid.ofGroups(4), out);
      try (Recording recording = device.record(r -> List.of(launch, launch).forEach(r::launch))) {
        for (int groups : new int[] {4, 12}) {
          recording.update(launch.setGrid(Grid.ofGroups(groups)));
          stream.replay(recording);
          assertThat(Data.ints(stream, out)).containsExactly(groups, 1, 8, 1);
        }
      }
    }
  }

  /** The test driver's clusters can fill 120 of its 132 units, each with two such groups. */
  @Test
  void fewerGroupsRunAtOnceInClusters() {
    try (Program program = device.compile(SOURCE)) {
      Kernel any = program.kernel("any");
      Grid tight = Grid.ofGroups(82, 3).group(1024).cooperative();
      assertThat(any.prepare(tight, out)).isNotNull();
      assertRefused(any, tight.cluster(2, 1, 1), "the limit is 240");
      assertRefused(program.kernel("fixed"), tight, "the limit is 240");
      assertThat(shape(program.kernel("fixed"), Grid.ofGroups(2, 3).group(2).cooperative()))
          .containsExactly(2, 3, 2, 1);
    }
  }
}
