package dev.gamboa.bench.report;

import static dev.gamboa.bench.report.Target.Figure.HEAP_BYTES;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_BEST_PEER;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_C;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_JCUDA;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_LWJGL;
import static dev.gamboa.bench.suite.Sizes.KIB;
import static dev.gamboa.bench.suite.Sizes.MIB;

import dev.gamboa.bench.suite.Row;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The speed that the project holds itself to. */
@SuppressWarnings("UnnecessaryLambda") // The predicates are combined, which methods cannot be.
public final class Targets {
  private static final Predicate<Machine> ANYWHERE = _ -> true;
  private static final Predicate<Machine> POCL = Machine::isPoclBasic;
  private static final Predicate<Machine> NVIDIA = Machine::isNvidiaGpu;

  private static final Predicate<Row> NATIVE = named("copy.upload.native", "copy.download.native");
  private static final Predicate<Row> HEAP = named("copy.upload.heap", "copy.download.heap");
  private static final Predicate<Row> PINNED = named("copy.upload.shared", "copy.download.shared");
  private static final Predicate<Row> POOLED = named("alloc.pooled");
  private static final Predicate<Row> SMALL = row -> row.bytes() == 4 * KIB;
  private static final Predicate<Row> LARGE = row -> row.bytes() >= MIB;
  private static final Predicate<Row> AT_64_MIB = row -> row.bytes() == 64 * MIB;

  static final List<Target> ALL =
      List.of(
          new Target("pocl.native-large", POCL, NATIVE.and(LARGE), 1.03, RATIO_TO_C),
          new Target("pocl.native-small", POCL, NATIVE.and(SMALL), 1.12, RATIO_TO_C),
          new Target("pocl.launch", POCL, named("launch.single"), 1.12, RATIO_TO_C),
          new Target("pocl.heap-large", POCL, HEAP.and(LARGE), 1.10, RATIO_TO_C),
          new Target("pocl.heap-small", POCL, HEAP.and(SMALL), 0.95, RATIO_TO_BEST_PEER),
          new Target("pocl.pool", POCL, POOLED, 0.30, RATIO_TO_C),
          new Target(
              "pocl.pool-write", POCL, named("alloc.write").and(AT_64_MIB), 0.25, RATIO_TO_C),
          new Target("overhead.lwjgl", ANYWHERE, Row::isCallOverhead, 1.4, RATIO_TO_LWJGL),
          new Target("overhead.jcuda", ANYWHERE, Row::isCallOverhead, 0.02, RATIO_TO_JCUDA),
          new Target(
              "garbage.copy", ANYWHERE, named("copy").and(SMALL.or(AT_64_MIB)), 0, HEAP_BYTES),
          new Target(
              "garbage.launch",
              ANYWHERE,
              named("launch.single", "launch.batch", "launch.overhead"),
              0,
              HEAP_BYTES),
          new Target("garbage.getter", ANYWHERE, named("interop.getters"), 0, HEAP_BYTES),
          new Target("garbage.pool", ANYWHERE, POOLED, 64, HEAP_BYTES),
          new Target(
              "nvidia.launch", NVIDIA, named("launch.single", "launch.batch"), 1.05, RATIO_TO_C),
          new Target("nvidia.pinned", NVIDIA, PINNED.and(SMALL.or(LARGE)), 1.02, RATIO_TO_C),
          new Target("nvidia.pageable", NVIDIA, NATIVE.or(HEAP).and(AT_64_MIB), 0.7, RATIO_TO_C),
          new Target("nvidia.pool", NVIDIA, POOLED, 0.2, RATIO_TO_C),
          new Target("nvidia.replay", NVIDIA, named("launch.replay"), 0.5, RATIO_TO_C));

  private Targets() {}

  /** Returns whether some target applies to this row on this machine. */
  public static boolean cover(Machine machine, Row row) {
    return ALL.stream().anyMatch(target -> target.covers(machine, row));
  }

  private static Predicate<Row> named(String... names) {
    return row -> Stream.of(names).anyMatch(row.operation()::matches);
  }
}
