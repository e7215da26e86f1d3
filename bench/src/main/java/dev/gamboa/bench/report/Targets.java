package dev.gamboa.bench.report;

import static dev.gamboa.bench.report.Target.Figure.HEAP_BYTES;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_BINDINGS;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_C;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_JCUDA;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_LWJGL;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_PLATFORM_THREAD;
import static dev.gamboa.bench.report.Target.Figure.RATIO_TO_UNTYPED;
import static dev.gamboa.bench.suite.Sizes.KIB;
import static dev.gamboa.bench.suite.Sizes.MIB;

import dev.gamboa.bench.binding.Contender;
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
  private static final Predicate<Machine> REAL = POCL.or(NVIDIA);

  private static final Predicate<Row> NATIVE = named("copy.upload.native", "copy.download.native");
  private static final Predicate<Row> HEAP = named("copy.upload.heap", "copy.download.heap");
  private static final Predicate<Row> PAGEABLE = NATIVE.or(HEAP);
  private static final Predicate<Row> PINNED = named("copy.upload.shared", "copy.download.shared");
  private static final Predicate<Row> POOLED = named("alloc.pooled");
  private static final Predicate<Row> LAUNCH = named("launch.single");
  private static final Predicate<Row> LAUNCHES = LAUNCH.or(named("launch.batch"));
  private static final Predicate<Row> SMALL = row -> row.bytes() == 4 * KIB;
  private static final Predicate<Row> LARGE = row -> row.bytes() >= MIB;
  private static final Predicate<Row> AT_64_MIB = row -> row.bytes() == 64 * MIB;
  private static final Predicate<Row> UP_TO_1_MIB =
      row -> row.bytes() >= 4 * KIB && row.bytes() <= MIB;

  static final List<Target> ALL =
      List.of(
          new Target("pocl.native-small", POCL, NATIVE.and(SMALL), 1.15, RATIO_TO_C),
          new Target("pocl.heap-small", POCL, HEAP.and(SMALL), 1.25, RATIO_TO_C),
          new Target("pocl.native-large", POCL, NATIVE.and(LARGE), 1.10, RATIO_TO_C),
          new Target("pocl.heap-large", POCL, HEAP.and(LARGE), 1.10, RATIO_TO_C),
          new Target("pocl.launch", POCL, LAUNCH, 1.12, RATIO_TO_C),
          new Target("pocl.pool", POCL, POOLED, 0.40, RATIO_TO_C),
          new Target(
              "pocl.pool-write", POCL, named("alloc.write").and(AT_64_MIB), 0.25, RATIO_TO_C),
          new Target("pocl.pinned-small", POCL, PINNED.and(SMALL), 1.5, RATIO_TO_C),
          new Target("pocl.arena", POCL, named("alloc.arena").and(SMALL), 1.0, RATIO_TO_C),
          new Target("pocl.startup", POCL, named("startup"), 0.8, RATIO_TO_LWJGL),
          new Target(
              "pocl.virtual-wait",
              Machine::isPocl,
              named("wait.virtual"),
              1.5,
              RATIO_TO_PLATFORM_THREAD),
          new Target("streams.handover", REAL, named("streams.handover"), 1.25, RATIO_TO_C),
          new Target("launch.bound", REAL, named("launch.bound"), 1.25, RATIO_TO_C),
          // They are to cost the same, and two equal loops differ by up to this much.
          new Target(
              "typed.copy", REAL, named("typed.upload", "typed.download"), 1.02, RATIO_TO_UNTYPED),
          new Target("typed.async", REAL, named("typed.async"), 0.2, RATIO_TO_UNTYPED),
          new Target("blas.gemm", REAL, named("blas.gemm.256"), 1.05, RATIO_TO_C),
          onPrivate("overhead.lwjgl", ANYWHERE, named("launch.overhead"), 1.8, RATIO_TO_LWJGL),
          onPrivate("overhead.jcuda", ANYWHERE, named("launch.overhead"), 0.03, RATIO_TO_JCUDA),
          onPrivate(
              "garbage.copy", ANYWHERE, named("copy").and(SMALL.or(AT_64_MIB)), 0, HEAP_BYTES),
          onPrivate(
              "garbage.launch", ANYWHERE, LAUNCHES.or(named("launch.overhead")), 0, HEAP_BYTES),
          new Target("overhead.run", ANYWHERE, named("interop.run"), 1.5, RATIO_TO_BINDINGS),
          new Target("garbage.run", ANYWHERE, named("interop.run"), 0, HEAP_BYTES),
          new Target("garbage.getter", ANYWHERE, named("interop.getters"), 0, HEAP_BYTES),
          onPrivate("garbage.pool", ANYWHERE, POOLED, 64, HEAP_BYTES),
          onShared("nvidia.launch", NVIDIA, LAUNCHES, 1.05, RATIO_TO_C),
          onShared("nvidia.pinned", NVIDIA, PINNED.and(SMALL.or(LARGE)), 1.02, RATIO_TO_C),
          onShared("nvidia.pageable-small", NVIDIA, PAGEABLE.and(UP_TO_1_MIB), 1.10, RATIO_TO_C),
          onShared("nvidia.pageable", NVIDIA, PAGEABLE.and(AT_64_MIB), 0.7, RATIO_TO_C),
          onShared("nvidia.pool", NVIDIA, POOLED, 0.2, RATIO_TO_C),
          onShared("nvidia.replay", NVIDIA, named("launch.replay"), 0.5, RATIO_TO_C),
          // C uploads from pinned memory here, and the target is 0.7 of its rate.
          new Target("nvidia.bulk", NVIDIA, named("bulk"), 1 / 0.7, RATIO_TO_C),
          new Target("nvidia.pipeline", NVIDIA, named("streams.pipeline"), 1.15, RATIO_TO_C),
          new Target("nvidia.gemm", NVIDIA, named("blas.gemm.4096"), 1.02, RATIO_TO_C),
          new Target("nvidia.join", NVIDIA, named("interop.join"), 2, RATIO_TO_C));

  private Targets() {}

  /** Returns whether some target applies to this row on this machine. */
  public static boolean cover(Machine machine, Row row) {
    return of(machine, row).findAny().isPresent();
  }

  /** Returns whether a target limits the row's time, and not only its garbage. */
  public static boolean limitTime(Machine machine, Row row) {
    return of(machine, row).anyMatch(target -> target.figure() != HEAP_BYTES);
  }

  /** Returns whether a target of the row is a ratio to this binding. */
  public static boolean need(Machine machine, Row row, Contender binding) {
    return of(machine, row).anyMatch(target -> target.figure().needs(binding));
  }

  private static Stream<Target> of(Machine machine, Row row) {
    return ALL.stream().filter(target -> target.covers(machine, row));
  }

  private static Target onShared(
      String id,
      Predicate<Machine> where,
      Predicate<Row> rows,
      double limit,
      Target.Figure figure) {
    return new Target(id, where, rows.and(Row::sharedStream), limit, figure);
  }

  private static Target onPrivate(
      String id,
      Predicate<Machine> where,
      Predicate<Row> rows,
      double limit,
      Target.Figure figure) {
    return new Target(id, where, rows.and(row -> !row.sharedStream()), limit, figure);
  }

  private static Predicate<Row> named(String... names) {
    return row -> Stream.of(names).anyMatch(row.operation()::matches);
  }
}
