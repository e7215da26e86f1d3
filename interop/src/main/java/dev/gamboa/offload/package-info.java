/**
 * What {@code #pragma omp target} gives C: mapped data with reference counts, and functions with a
 * variant for each kind of device. Start at {@link dev.gamboa.offload.Offload}.
 */
@NullMarked
package dev.gamboa.offload;

import org.jspecify.annotations.NullMarked;
