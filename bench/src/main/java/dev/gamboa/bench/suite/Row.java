package dev.gamboa.bench.suite;

import static dev.gamboa.bench.suite.Sizes.KIB;
import static dev.gamboa.bench.suite.Sizes.MIB;

import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.blas.Blas;
import dev.gamboa.device.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One comparison: an operation, its size (0 if it has none), and how many threads do it at once.
 *
 * @param population the table entries or buffers that are live meanwhile; 0 unless it scales
 * @param sharedStream whether the stream's handle has been given out
 */
public record Row(
    Operation operation, long bytes, int threads, int population, boolean sharedStream) {
  public static final int FEW = 1_000;
  public static final int MANY = 100_000;

  /** How fast a JVM fills and checks a row's memory for all contenders, on a slow machine. */
  private static final long SET_UP_BYTES_PER_MILLI = 32 << 10;

  /** Makes a row of one thread. */
  public Row(Operation operation, long bytes, boolean sharedStream) {
    this(operation, bytes, 1, 0, sharedStream);
  }

  /** Returns the whole suite, or the quick one, which has fewer sizes. */
  public static List<Row> suite(boolean quick) {
    List<Row> rows = new ArrayList<>();
    for (Operation operation : Operation.values()) {
      if (operation.isScaling()) {
        rows.add(new Row(operation, 0, 1, FEW, false));
        rows.add(new Row(operation, 0, 1, MANY, false));
        continue;
      }
      for (boolean shared :
          operation.runsOnBothStreams()
              ? List.of(true, false)
              : List.of(operation.matches("interop") || operation.isBesideCAlone())) {
        sizes(operation, quick).forEach(bytes -> rows.add(new Row(operation, bytes, shared)));
        twoThreadSizes(operation)
            .forEach(bytes -> rows.add(new Row(operation, bytes, 2, 0, shared)));
      }
    }
    return rows;
  }

  private static List<Long> sizes(Operation operation, boolean quick) {
    if (operation.isCopy()) {
      return quick
          ? List.of(64L, 4 * KIB, MIB, 64 * MIB)
          : List.of(64L, 4 * KIB, 64 * KIB, MIB, 16 * MIB, 64 * MIB, 256 * MIB);
    }
    if (operation.matches("alloc")) {
      return quick ? List.of(4 * KIB, 64 * MIB) : List.of(4 * KIB, MIB, 64 * MIB);
    }
    return List.of(
        switch (operation) {
          case TYPED_UPLOAD, TYPED_DOWNLOAD, TYPED_ASYNC -> 4 * KIB;
          case STREAMS_PIPELINE -> 64 * MIB;
          case BULK_HEAP, BULK_MAPPED -> 256 * MIB;
          default -> 0L;
        });
  }

  private static List<Long> twoThreadSizes(Operation operation) {
    return switch (operation) {
      case COPY_UPLOAD_NATIVE -> List.of(4 * KIB, MIB);
      case COPY_UPLOAD_HEAP, ALLOC_POOLED -> List.of(4 * KIB);
      case LAUNCH_SINGLE -> List.of(0L);
      default -> List.of();
    };
  }

  /** Returns whether the device can do this: the host has no kernels and no interop object. */
  public boolean runsOn(Device device) {
    if (device.isHost()) {
      return isCallOverhead()
          || (!sharedStream && (operation.isCopy() || operation.matches("alloc")));
    }
    if (operation == Operation.INTEROP_JOIN && Driver.of(device).isEmpty()) {
      return false;
    }
    if (operation.matches("blas")) {
      return Driver.of(device).isPresent()
          && Blas.libraryFor(device).filter(NativeLibrary::isAvailable).isPresent();
    }
    return bytes <= device.info().maxAllocationBytes();
  }

  /** Returns whether this would take minutes on a CPU, or has only a stand-in to call there. */
  public boolean needsACard(Device device) {
    return operation == Operation.BLAS_GEMM_4096
        || (operation.matches("blas") && Driver.of(device).orElse(null) != Driver.OPENCL);
  }

  /** Returns whether this runs on the do-nothing {@code libcuda}, whatever the device. */
  public boolean isCallOverhead() {
    return operation == Operation.LAUNCH_OVERHEAD || operation == Operation.INTEROP_RUN;
  }

  public Row withBytes(long bytes) {
    return new Row(operation, bytes, threads, population, sharedStream);
  }

  public Duration setUpTime() {
    // A BLAS library compiles or loads its kernels at the first call.
    return operation.matches("blas")
        ? Duration.ofSeconds(10)
        : Duration.ofMillis(bytes / SET_UP_BYTES_PER_MILLI);
  }

  public String label() {
    return operation.id()
        + (bytes == 0 ? "" : " " + Sizes.format(bytes))
        + (population == 0 ? "" : String.format(Locale.ROOT, " %,d live", population))
        + (threads == 1 ? "" : ", " + threads + " threads")
        + (!operation.runsOnBothStreams()
            ? ""
            : sharedStream ? ", shared stream" : ", private stream");
  }
}
