package dev.gamboa.internal.spi;

import java.util.List;

/**
 * What a runtime tells of a kernel.
 *
 * @param requiredGroup the three extents that the kernel insists on, or empty
 * @param staticLocalBytes the local memory that it uses before any dynamic part
 */
public record KernelFacts(
    List<Parameter> parameters,
    int maxGroupSize,
    List<Integer> requiredGroup,
    long staticLocalBytes) {}
