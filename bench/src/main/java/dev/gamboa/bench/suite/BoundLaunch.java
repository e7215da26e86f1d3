package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Loop;
import dev.gamboa.bench.rig.Accumulate;
import dev.gamboa.bench.rig.Rig;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Operations;

/** A launch through a bound interface and a wait, beside C's with its arguments set once. */
final class BoundLaunch extends Launches {
  interface Kernels {
    void accumulate(
        Operations on,
        Grid grid,
        DeviceArray<int[]> input,
        DeviceArray<int[]> sums,
        int scale,
        int items);
  }

  private final DeviceStream stream;

  BoundLaunch(Rig rig) {
    super(rig, 1);
    stream = rig.stream();
  }

  @Override
  public Loop gamboa() {
    Kernels kernels = batch.kernel.program.bind(Kernels.class);
    DeviceArray<int[]> input = batch.kernel.input.as(int[].class);
    DeviceArray<int[]> sums = batch.kernel.sums.as(int[].class);
    return count -> {
      for (int i = 0; i < count; i++) {
        kernels.accumulate(
            stream, Accumulate.GRID, input, sums, Accumulate.SCALE, Accumulate.ITEMS);
        stream.synchronize();
      }
    };
  }
}
