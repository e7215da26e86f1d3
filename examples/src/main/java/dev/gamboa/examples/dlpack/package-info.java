/** Tensors shared with Python's array libraries, in one process. */
@NullMarked
package dev.gamboa.examples.dlpack;

import org.jspecify.annotations.NullMarked;
