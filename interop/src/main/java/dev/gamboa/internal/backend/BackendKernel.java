package dev.gamboa.internal.backend;

/** One entry point, owned by its program. */
public interface BackendKernel {
  KernelFacts facts();
}
