package dev.gamboa.contract;

import static dev.gamboa.contract.Data.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recording;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GridTest extends KernelContract {
  private static final String TWO_LOCALS =
      """
      kernel void sums(local char *small, global int *out, local int *large) {
        int i = get_local_id(0);
        if (i < 3) small[i] = i + 1;
        large[i] = 100 * i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = small[i % 3] + large[7 - i];
      }
      """;

  @Test
  void givesEachLocalParameterItsOwnSize() {

    int[] expected = {701, 602, 503, 401, 302, 203, 101, 2};
    Grid grid = Grid.ofGroups(1).group(8);
    int most = (int) device.info().localMemoryBytes() * 3 / 4;
    try (Program program = device.compile(Source.portable(TWO_LOCALS));
        DeviceBuffer out = stream.allocate(32)) {
      Kernel sums = program.kernel("sums");
      for (Grid sized :
          List.of(grid.localMemory(3, 32), grid.localMemory(3, most), grid.sharedMemory(32))) {
        stream.fill(out, (byte) 0);
        try (Recording recording = device.record(r -> r.launch(sums, sized, out))) {
          stream.replay(recording);
        }
        assertThat(ints(stream, out)).as("%s", sized).isEqualTo(expected);
      }
      Launch launch = sums.prepare(grid.localMemory(3, 32), out);
      Map.of(
              grid,
              "give its size",
              grid.localMemory(32),
              "has 2 __local parameters",
              grid.localMemory(most, most),
              "localMemoryBytes",
              grid.sharedMemory(most),
              "localMemoryBytes")
          .forEach(
              (wrong, reason) ->
                  assertThatIllegalArgumentException()
                      .isThrownBy(() -> launch.setGrid(wrong))
                      .withMessageContaining(reason));
      stream.fill(out, (byte) 0);
      stream.launch(launch);
      assertThat(ints(stream, out)).isEqualTo(expected);
    }
  }

  @Test
  void anExactGridHasNoWorkItemBeyondIt() {
    try (DeviceBuffer out = stream.allocate(24)) {
      for (Grid grid :
          List.of(
              Grid.exactly(1),
              Grid.exactly(1000),
              Grid.exactly(257),
              Grid.exactly(8209),
              Grid.exactly(37, 12),
              Grid.exactly(19, 5, 6),
              Grid.exactly(12, 6).group(4, 3))) {
        stream.launch(kernel("shape"), grid, out);
        int[] shape = ints(stream, out);
        for (int axis = 0; axis < 3; axis++) {
          assertThat((long) shape[axis] * shape[axis + 3])
              .as("%s", grid)
              .isEqualTo(grid.extent(axis));
        }
      }
      stream.launch(kernel("shape"), Grid.exactly(1000), out);
      int usual = Math.min(256, kernel("shape").maxGroupSize());
      assertThat(ints(stream, out)[3]).as("the group").isBetween(usual * 3 / 4, usual);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.launch(kernel("shape"), Grid.exactly(10).group(4), out))
          .withMessageContaining("10 along x, which is no whole number of groups of 4");
    }
  }

  @Test
  void choosesAGroupThatFitsWheneverOneDoes() {
    Kernel nothing = kernel("nothing");
    Random random = new Random(1);
    int fitting = 0;
    for (int i = 0; i < 2000; i++) {
      int[] group = {1, 1, 1};
      long[] extent = {3, 3, 3};
      int room = nothing.maxGroupSize();
      for (int n = 0, axis = random.nextInt(3); n < 2; n++, axis = (axis + 1) % 3) {
        group[axis] = 1 + random.nextInt(Math.min(room, device.info().maxGroupExtent(axis)));
        room /= group[axis];
        long most = Math.min(device.info().maxGroupCount(axis), 0xFFFF_FFFFL / group[axis]);
        extent[axis] = group[axis] * (n == 0 ? most : Math.min(most, 65_535));
      }
      for (Grid grid :
          List.of(
              Grid.covering(extent[0], extent[1], extent[2]),
              Grid.exactly(extent[0], extent[1], extent[2]))) {
        if (catchThrowable(() -> nothing.prepare(grid.group(group[0], group[1], group[2])))
            == null) {
          fitting++;
          assertThatNoException().as("%s", grid).isThrownBy(() -> nothing.prepare(grid));
        }
      }
    }
    assertThat(fitting).isGreaterThan(3000);
  }

  @Test
  void launchesCooperativelyOrSaysThatItCannot() {
    Grid grid = Grid.ofGroups(2, 3).group(5, 2).cooperative();
    if (!((DeviceFacts) device.info()).launchesCooperatively()) {
      assertThat(device.runtimes()).doesNotContain(ForeignRuntime.CUDA);
      assertLacks(grid, "cooperative launches");
      return;
    }
    assertRunsAndReplays(grid, 2, 3, 1, 5, 2, 1);
    Kernel nothing = kernel("nothing");
    for (int size : new int[] {256, 64}) {
      int most = device.info().computeUnits() * nothing.groupsPerUnit(size, 0);
      stream.launch(nothing, Grid.ofGroups(most).group(size).cooperative());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> nothing.prepare(Grid.ofGroups(most + 1).group(size).cooperative()))
          .withMessageContaining("groups at once, but the limit is " + most);
    }
    if (device.runtimes().contains(ForeignRuntime.HSA)) {
      try (Interop io = Interop.init(device, InteropType.TARGETSYNC, ForeignRuntime.HSA)) {
        assertThatExceptionOfType(UnavailableException.class)
            .isThrownBy(() -> io.stream().launch(kernel("nothing"), grid))
            .withMessageContaining("on a HIP stream");
      }
    }
  }

  @Test
  void launchesInClustersOrSaysThatItCannot() {
    if (((DeviceFacts) device.info()).maxClusterSize() == 0) {
      assertLacks(Grid.ofGroups(2).cluster(2, 1, 1), "clusters");
      return;
    }
    assertRunsAndReplays(Grid.ofGroups(2, 3, 1).group(4).cluster(2, 3, 1), 2, 3, 1, 4, 1, 1);
    assertRunsAndReplays(Grid.covering(9, 1, 1).group(4).cluster(2, 1, 3), 4, 1, 3, 4, 1, 1);
    assertRunsAndReplays(Grid.exactly(600).cluster(4, 1, 1).cooperative(), 4, 1, 1, 150, 1, 1);
    Map.of(
            Grid.ofGroups(3).cluster(2, 1, 1), "clusters of 2 groups",
            Grid.exactly(12).group(4).cluster(2, 1, 1), "clusters of 8 work-items",
            Grid.covering(1).cluster(3, 3, 1), "groups in a cluster")
        .forEach(
            (grid, reason) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> kernel("nothing").prepare(grid))
                    .withMessageContaining(reason));
  }

  @Test
  void aKernelsAttributesGiveItsGroupsAndClusters() {
    assumeTrue(((DeviceFacts) device.info()).maxClusterSize() > 0);
    Source source =
        Source.cuda(
            """
            #define SHAPE(int_x) (int_x) { x[0] = gridDim.x; x[1] = blockDim.x; }
            __global__ void __cluster_dims__(2, 1, 1) paired SHAPE(int *x)
            #if __CUDACC_VER_MAJOR__ >= 13
            __global__ void __block_size__((8, 1, 1), (4, 1, 1)) sized SHAPE(int *x)
            #endif
            """);
    try (Program program = device.compile(source);
        DeviceBuffer out = stream.allocate(8)) {
      stream.launch(program.kernel("paired"), Grid.covering(9).group(4), out);
      assertThat(ints(stream, out)).containsExactly(4, 4);
      stream.launch(program.kernel("paired"), Grid.ofGroups(6).group(2).cooperative(), out);
      assertThat(ints(stream, out)).containsExactly(6, 2);
      assumeTrue(program.kernelNames().contains("sized"), "__block_size__ needs NVRTC 13");
      stream.launch(program.kernel("sized"), Grid.covering(33), out);
      assertThat(ints(stream, out)).containsExactly(8, 8);
    }
  }

  @Test
  void anUpdateMayChangeHowGroupsRunTogether() {
    assumeTrue(((DeviceFacts) device.info()).maxClusterSize() > 0);
    try (DeviceBuffer out = stream.allocate(24)) {
      Launch shape = kernel("shape").prepare(Grid.ofGroups(2).group(1).cluster(2, 1, 1), out);
      try (Recording recording = device.record(r -> List.of(shape, shape).forEach(r::launch))) {
        for (Grid grid :
            List.of(
                Grid.ofGroups(2).cluster(2, 1, 1),
                Grid.ofGroups(4).cluster(2, 1, 1),
                Grid.ofGroups(3),
                Grid.ofGroups(5).cooperative())) {
          recording.update(shape.setGrid(grid.group(1)));
          stream.replay(recording);
          assertThat(ints(stream, out)).startsWith((int) grid.extent(0));
        }
      }
    }
  }

  private void assertLacks(Grid grid, String feature) {
    assertThatExceptionOfType(UnavailableException.class)
        .isThrownBy(() -> kernel("nothing").prepare(grid))
        .withMessageContaining("has no " + feature);
  }

  private void assertRunsAndReplays(Grid grid, int... shape) {
    try (DeviceBuffer out = stream.allocate(24);
        Recording recording =
            device.record(
                recorder -> {
                  recorder.fill(out, (byte) 0);
                  recorder.launch(kernel("shape"), grid, out);
                })) {
      stream.launch(kernel("shape"), grid, out);
      assertThat(ints(stream, out)).containsExactly(shape);
      for (int i = 0; i < 2; i++) {
        stream.replay(recording);
        assertThat(ints(stream, out)).containsExactly(shape);
      }
    }
  }

  @Test
  void aGridReadsAsItWasMade() {
    Grid grid = Grid.exactly(8, 4).group(2).localMemory(3, 5).cluster(2, 1, 1).cooperative();
    assertThat(grid)
        .hasToString(
            "Grid.exactly(8, 4).group(2, 1).localMemory(3, 5).cluster(2, 1, 1).cooperative()")
        .isEqualTo(grid.sharedMemory(1).localMemory(3, 5))
        .isNotEqualTo(grid.localMemory(5, 3));
    assertThat(Grid.exactly(8)).isNotEqualTo(Grid.covering(8));
    assertThatIllegalArgumentException().isThrownBy(() -> grid.localMemory(4, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> grid.cluster(1, 0, 1));
  }
}
