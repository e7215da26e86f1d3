package dev.gamboa.device;

import java.util.Locale;

/** The runtimes that OpenMP names in {@code omp_interop_fr_t}. */
public enum ForeignRuntime {
  /** The CUDA runtime API. */
  CUDA(1),
  /** The CUDA driver API. */
  CUDA_DRIVER(2),
  /** OpenCL. */
  OPENCL(3),
  /** SYCL, which no device here offers. */
  SYCL(4),
  /** HIP. */
  HIP(5),
  /** Level Zero, which no device here offers. */
  LEVEL_ZERO(6),
  /** HSA. */
  HSA(7);

  private final int id;
  private final String ompName = name().toLowerCase(Locale.ROOT);

  ForeignRuntime(int id) {
    this.id = id;
  }

  /** Returns the value in {@code omp.h}. */
  public int id() {
    return id;
  }

  /** Returns OpenMP's name for it, such as {@code cuda_driver}. */
  public String ompName() {
    return ompName;
  }
}
