/** Matrix and vector products on any device. Start at {@link dev.gamboa.blas.Blas}. */
@NullMarked
package dev.gamboa.blas;

import org.jspecify.annotations.NullMarked;
