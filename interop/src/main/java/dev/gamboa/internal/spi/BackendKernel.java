package dev.gamboa.internal.spi;

import dev.gamboa.device.ForeignRuntime;

/** One entry point, owned by its program. */
public interface BackendKernel {
  KernelFacts facts();

  /** Returns the kernel for a stream of one runtime, where a device has streams of two. */
  default BackendKernel in(ForeignRuntime runtime) {
    return this;
  }
}
