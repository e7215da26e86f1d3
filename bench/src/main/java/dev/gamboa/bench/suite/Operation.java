package dev.gamboa.bench.suite;

import java.util.Locale;

/** What a benchmark times. */
public enum Operation {
  COPY_UPLOAD_NATIVE,
  COPY_UPLOAD_HEAP,
  COPY_UPLOAD_SHARED,
  COPY_DOWNLOAD_NATIVE,
  COPY_DOWNLOAD_HEAP,
  COPY_DOWNLOAD_SHARED,
  COPY_DEVICE,
  TYPED_UPLOAD,
  TYPED_DOWNLOAD,
  TYPED_ASYNC,
  BULK_HEAP,
  BULK_MAPPED,
  ALLOC_POOLED,
  ALLOC_FRESH,
  ALLOC_PINNED,
  ALLOC_ARENA,
  ALLOC_WRITE,
  LAUNCH_SINGLE,
  LAUNCH_BATCH,
  LAUNCH_REPLAY,
  LAUNCH_BOUND,
  LAUNCH_OVERHEAD,
  STREAMS_HANDOVER,
  STREAMS_PIPELINE,
  WAIT_VIRTUAL,
  INTEROP_GETTERS,
  INTEROP_RUN,
  INTEROP_JOIN,
  BLAS_GEMM_256,
  BLAS_GEMM_4096,
  STARTUP,
  SCALE_PRESENT_HOT,
  SCALE_PRESENT_ALL,
  SCALE_MAPPED,
  SCALE_POOL_SAME,
  SCALE_POOL_MIXED;

  /** Returns the name on the command line and in JSON, such as {@code copy.upload.heap}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '.');
  }

  /** Returns whether {@code name} is this operation's, or a leading part such as {@code copy}. */
  public boolean matches(String name) {
    return (id() + ".").startsWith(name + ".");
  }

  /** Returns whether it is timed among few and among many live objects. */
  public boolean isScaling() {
    return matches("scale");
  }

  /** Returns whether C and the peers have nothing like it. */
  boolean isGamboasAlone() {
    return this == INTEROP_GETTERS || isScaling();
  }

  /** Returns whether only C is set beside Gamboa, and no other binding. */
  boolean isBesideCAlone() {
    return this == LAUNCH_BOUND
        || this == INTEROP_JOIN
        || matches("bulk")
        || matches("streams")
        || matches("blas");
  }

  /** Returns whether a class of the {@code jmh} package does it, and so the raw bindings do too. */
  boolean hasJmhBenchmark() {
    return isCopy()
        || (matches("alloc") && this != ALLOC_WRITE)
        || this == LAUNCH_SINGLE
        || this == LAUNCH_BATCH;
  }

  /** Returns whether it has a row on a shared stream as well as on a private one. */
  public boolean runsOnBothStreams() {
    return switch (this) {
      case ALLOC_POOLED, ALLOC_FRESH, ALLOC_WRITE -> true;
      case LAUNCH_SINGLE, LAUNCH_BATCH, LAUNCH_REPLAY, WAIT_VIRTUAL -> true;
      default -> isCopy();
    };
  }

  public boolean isCopy() {
    return matches("copy");
  }
}
