package dev.gamboa.bench.binding;

/**
 * A {@code CUfunction} or {@code cl_kernel} with its four arguments, which a {@code cl_kernel}
 * already holds. It runs as one group of {@code items}.
 */
public record KernelHandles(long kernel, long input, long sums, int scale, int items) {}
