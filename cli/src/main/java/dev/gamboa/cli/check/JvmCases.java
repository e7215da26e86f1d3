package dev.gamboa.cli.check;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.util.concurrent.ThreadLocalRandom;

/** The JVM beside a driver's compiler, which may take the signals that the JVM relies on. */
final class JvmCases {
  private JvmCases() {}

  static void faults(Trial trial) {
    onlyOncePerDevice(trial);
    buildAndRun(trial);
    // First, because LLVM gives every handler back at the first SIGSEGV, which the other two raise.
    Expect.that(JavaFaults.divisionByZeroThrows(), "Java's division by zero threw nothing");
    Expect.that(JavaFaults.nullAccessThrows(), "Java's use of null threw nothing");
    Expect.that(JavaFaults.stackOverflowThrows(), "Java's endless recursion threw nothing");
  }

  static void busyBuild(Trial trial) {
    onlyOncePerDevice(trial);
    try (var _ = BusyThreads.start()) {
      buildAndRun(trial);
    }
  }

  private static void onlyOncePerDevice(Trial trial) {
    trial.onlyOffTheHost("the host has no driver");
    trial.onlyInCopyMode("the memory makes no difference");
  }

  /** The text is new, so that no cache answers. It runs, since some drivers compile at launch. */
  private static void buildAndRun(Trial trial) {
    int mark = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    Source source = Source.portable("kernel void mark(global int *p) { *p = " + mark + "; }");
    DeviceBuffer result = trial.buffer(0);
    try (Program program = trial.device.compile(source)) {
      trial.stream.launch(program.kernel("mark"), Grid.ofGroups(1).group(1), result);
      Expect.ints("the new kernel's result", trial.read(result), mark);
    }
  }
}
