/** Programs, kernels and launches. */
@NullMarked
package dev.gamboa.internal.kernel;

import org.jspecify.annotations.NullMarked;
