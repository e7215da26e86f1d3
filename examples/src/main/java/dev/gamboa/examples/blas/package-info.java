/**
 * Our stream, their work: matrix products between our kernels, and a call that is bound by hand.
 */
@NullMarked
package dev.gamboa.examples.blas;

import org.jspecify.annotations.NullMarked;
