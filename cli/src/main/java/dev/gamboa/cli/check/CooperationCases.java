package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.Grid;
import dev.gamboa.offload.Mapping;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Kernels whose work-items combine their values. */
final class CooperationCases {
  private CooperationCases() {}

  static void atomics(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    int n = 300;
    MemorySegment ints = trial.segment(new int[8]);
    MemorySegment halves = trial.segment(MemorySegment.ofArray(new float[1]));
    trial.run(trial.kernels.atomics, Grid.covering(n).group(32), ints, halves, n);
    Expect.ints("the counters", ints, n * (n - 1) / 2, -2 * n, 6 - n, n - 1, 0xffff, 9, 1, n);
    Expect.equal("the float sum", halves.get(JAVA_FLOAT, 0), n * 0.5f);
  }

  static void reductions(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    int groups = 3;
    // No power of two, so that the last step of a tree has an odd lane.
    int size = 24;
    int[] values = IntStream.range(0, groups * size).map(i -> i * 37 % 101 - 50).toArray();
    MemorySegment out = trial.segment(new int[3 * groups]);
    trial.run(
        trial.kernels.reductions,
        Grid.ofGroups(groups).group(size),
        Mapping.to(trial.segment(values)),
        Mapping.from(out));
    int[] expected =
        IntStream.range(0, groups)
            .mapToObj(i -> Arrays.stream(values, i * size, (i + 1) * size).summaryStatistics())
            .flatMapToInt(
                group -> IntStream.of((int) group.getSum(), group.getMin(), group.getMax()))
            .toArray();
    Expect.ints("the groups' sums, minima and maxima", out, expected);
  }
}
