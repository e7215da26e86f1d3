package dev.gamboa.cli.check;

import java.util.function.Consumer;

/** The rows of the matrix. Their names are permanent, and {@code cli/README.md} describes each. */
enum Case {
  JVM_FAULTS("jvm.faults"),
  JVM_BUSY_BUILD("jvm.build"),
  MAP_TYPES("map.types"),
  MAP_HEAP("map.heap"),
  MAP_COUNTS("map.counts"),
  MAP_ALWAYS("map.always"),
  MAP_SUBRANGE("map.subrange"),
  MAP_UPDATE("map.update"),
  MAP_ROLLBACK("map.rollback"),
  TARGET_REDUCTION("target.reduction"),
  TARGET_NOWAIT("target.nowait"),
  TARGET_VARIANTS("target.variants"),
  TARGET_DISPATCH("target.dispatch"),
  TARGET_FALLBACK("target.fallback"),
  KERNEL_MATH_FLOAT("kernel.math.float"),
  KERNEL_MATH_DOUBLE("kernel.math.double"),
  KERNEL_ATOMICS("kernel.atomics"),
  KERNEL_REDUCTIONS("kernel.reductions"),
  KERNEL_VECTORS("kernel.vectors"),
  KERNEL_ARGUMENTS("kernel.arguments"),
  KERNEL_BOUND("kernel.bound"),
  KERNEL_COOPERATIVE("kernel.cooperative"),
  KERNEL_CLUSTER("kernel.cluster"),
  KERNEL_SOURCE("kernel.source"),
  STREAM_COPY("stream.copy"),
  STREAM_FILL("stream.fill"),
  STREAM_PRIORITY("stream.priority"),
  STREAM_RECTANGLE_2D("stream.rectangle.2d"),
  STREAM_RECTANGLE_3D("stream.rectangle.3d"),
  STREAM_EVENTS("stream.events"),
  STREAM_UPLOAD("stream.upload"),
  STREAM_ARRAYS("stream.arrays"),
  STREAM_FUTURES("stream.futures"),
  STREAM_ORDER("stream.order"),
  STREAM_REPLAY("stream.replay"),
  STREAM_ARENA("stream.arena"),
  EXCHANGE_DLPACK("exchange.dlpack"),
  EXCHANGE_ARROW("exchange.arrow"),
  DEVICE_MEMORY("device.memory"),
  INTEROP_CALL("interop.call"),
  INTEROP_EVENTS("interop.events"),
  INTEROP_RECORDING("interop.recording"),
  INTEROP_PROPERTIES("interop.properties"),
  INTEROP_ADOPT("interop.adopt"),
  BLAS_GEMM("blas.gemm"),
  BLAS_VECTORS("blas.vectors"),
  BLAS_DOUBLE("blas.double"),
  BLAS_HALF("blas.half"),
  BLAS_RECORDING("blas.recording");

  final String id;

  Case(String id) {
    this.id = id;
  }

  /** Returns whether {@code name} is this case's, or a leading part such as {@code map}. */
  boolean matches(String name) {
    return (id + ".").startsWith(name + ".");
  }

  /** A compiler takes the signals at its first build, and an earlier SIGSEGV can hide that. */
  boolean needsNewProcess() {
    return matches("jvm");
  }

  /** Returns normally if the result is correct. */
  void run(Trial trial) {
    Consumer<Trial> body =
        switch (this) {
          case JVM_FAULTS -> JvmCases::faults;
          case JVM_BUSY_BUILD -> JvmCases::busyBuild;
          case MAP_TYPES -> MapCases::types;
          case MAP_HEAP -> MapCases::heap;
          case MAP_COUNTS -> MapCases::counts;
          case MAP_ALWAYS -> MapCases::always;
          case MAP_SUBRANGE -> MapCases::subrange;
          case MAP_UPDATE -> MapCases::update;
          case MAP_ROLLBACK -> MapCases::rollback;
          case TARGET_REDUCTION -> TargetCases::reduction;
          case TARGET_NOWAIT -> TargetCases::nowait;
          case TARGET_VARIANTS -> TargetCases::variants;
          case TARGET_DISPATCH -> TargetCases::dispatch;
          case TARGET_FALLBACK -> TargetCases::fallback;
          case KERNEL_MATH_FLOAT -> MathCases::inFloat;
          case KERNEL_MATH_DOUBLE -> MathCases::inDouble;
          case KERNEL_ATOMICS -> CooperationCases::atomics;
          case KERNEL_REDUCTIONS -> CooperationCases::reductions;
          case KERNEL_VECTORS -> VectorCases::vectors;
          case KERNEL_ARGUMENTS -> LaunchCases::arguments;
          case KERNEL_BOUND -> ArrayCases::bound;
          case KERNEL_COOPERATIVE -> LaunchCases::cooperative;
          case KERNEL_CLUSTER -> LaunchCases::cluster;
          case KERNEL_SOURCE -> ProgramCases::ownLanguage;
          case STREAM_COPY -> StreamCases::copy;
          case STREAM_FILL -> StreamCases::fill;
          case STREAM_PRIORITY -> StreamCases::priority;
          case STREAM_RECTANGLE_2D -> RectangleCases::twoDimensions;
          case STREAM_RECTANGLE_3D -> RectangleCases::threeDimensions;
          case STREAM_EVENTS -> StreamCases::events;
          case STREAM_UPLOAD -> UploadCases::readElsewhere;
          case STREAM_ARRAYS -> ArrayCases::arrays;
          case STREAM_FUTURES -> ArrayCases::futures;
          case STREAM_ORDER -> OrderCases::withNoEvent;
          case STREAM_REPLAY -> StreamCases::replay;
          case STREAM_ARENA -> NativeCases::arena;
          case EXCHANGE_DLPACK -> ExchangeCases::dlPack;
          case EXCHANGE_ARROW -> ExchangeCases::arrow;
          case DEVICE_MEMORY -> StreamCases::freeMemory;
          case INTEROP_CALL -> NativeCases::call;
          case INTEROP_EVENTS -> NativeCases::events;
          case INTEROP_RECORDING -> NativeCases::recording;
          case INTEROP_PROPERTIES -> InteropCases::properties;
          case INTEROP_ADOPT -> InteropCases::adopt;
          case BLAS_GEMM -> BlasCases::gemm;
          case BLAS_VECTORS -> BlasCases::vectors;
          case BLAS_DOUBLE -> BlasCases::inDouble;
          case BLAS_HALF -> BlasCases::inHalf;
          case BLAS_RECORDING -> BlasCases::recording;
        };
    body.accept(trial);
  }
}
