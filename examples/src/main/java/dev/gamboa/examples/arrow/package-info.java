/** A kernel on an Apache Arrow vector, in place. */
@NullMarked
package dev.gamboa.examples.arrow;

import org.jspecify.annotations.NullMarked;
