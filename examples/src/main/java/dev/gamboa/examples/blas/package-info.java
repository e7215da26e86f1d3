/** Our stream, their work: a BLAS library's matrix product between two of our kernels. */
@NullMarked
package dev.gamboa.examples.blas;

import org.jspecify.annotations.NullMarked;
