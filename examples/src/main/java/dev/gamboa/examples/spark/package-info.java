/** A kernel for each partition of a Spark job. */
@NullMarked
package dev.gamboa.examples.spark;

import org.jspecify.annotations.NullMarked;
