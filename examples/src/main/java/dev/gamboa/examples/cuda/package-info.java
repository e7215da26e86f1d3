/** Their stream, our work: streams and pointers made through CUDA's own APIs. */
@NullMarked
package dev.gamboa.examples.cuda;

import org.jspecify.annotations.NullMarked;
