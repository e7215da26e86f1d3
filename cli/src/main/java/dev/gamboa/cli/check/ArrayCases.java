package dev.gamboa.cli.check;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.DeviceScope;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Typed arrays, scopes, bound kernels and futures. */
final class ArrayCases {
  private static final int REQUESTS = 1000;

  interface Basic {
    void affine(
        Operations on,
        Grid grid,
        DeviceArray<int[]> in,
        DeviceArray<int[]> out,
        int factor,
        int addend,
        int n);
  }

  private ArrayCases() {}

  static void arrays(Trial trial) {
    DeviceStream stream = trial.stream;
    DeviceArray<int[]> values = trial.buffer(1, 2, 3, 4).as(int[].class);
    try (DeviceScope scope = stream.scope()) {
      stream.copy(scope.upload(new int[] {5, 6}), values.subarray(2, 2));
    }
    stream.upload(new int[] {7}, values.subarray(1, 1));
    Expect.ints("the array", MemorySegment.ofArray(stream.download(values)), 1, 7, 5, 6);
  }

  static void bound(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    DeviceArray<int[]> values = trial.buffer(1, 2).as(int[].class);
    Grid grid = Grid.covering(2);
    try (Program program = trial.device.compile(Kernels.BASIC)) {
      program.bind(Basic.class).affine(trial.stream, grid, values, values, 3, 1, 2);
      Kernel affine = program.kernel("affine");
      Launch launch = affine.prepare(grid, values, values, 1, 0, 2);
      trial.stream.launch(launch.setInt(affine.indexOf("addend"), 10));
      Expect.refusal(
          "an array of floats for a pointer to int",
          IllegalArgumentException.class,
          () -> launch.setBuffer(0, values.as(float[].class)));
    }
    Expect.ints("the result of a bound and a prepared launch", trial.read(values), 14, 17);
  }

  /** Each request overwrites what the one before it is still to download. */
  static void futures(Trial trial) {
    DeviceStream stream = trial.stream;
    DeviceArray<int[]> result = trial.buffer(0, 0).as(int[].class);
    List<CompletableFuture<int[]>> answers = new ArrayList<>();
    for (int i = 0; i < REQUESTS; i++) {
      try (DeviceScope scope = stream.scope()) {
        stream.copy(scope.upload(new int[] {i, -i}), result);
        answers.add(stream.downloadAsync(result));
        stream.downloadAsync(scope.allocate(JAVA_INT, 2)).cancel(false);
      }
    }
    for (int i = 0; i < REQUESTS; i++) {
      Expect.ints("answer " + i, MemorySegment.ofArray(answers.get(i).join()), i, -i);
    }
  }
}
