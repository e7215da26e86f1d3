/**
 * What CUDA and HIP have in common. Their differences are in each one's {@link
 * dev.gamboa.internal.backend.cudalike.Driver} and context.
 */
@NullMarked
package dev.gamboa.internal.backend.cudalike;

import org.jspecify.annotations.NullMarked;
