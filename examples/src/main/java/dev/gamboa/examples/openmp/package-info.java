/** Joining the stream of C code that uses OpenMP's interop construct. */
@NullMarked
package dev.gamboa.examples.openmp;

import org.jspecify.annotations.NullMarked;
