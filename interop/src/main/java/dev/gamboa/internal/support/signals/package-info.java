/** Keeps the JVM's signal handlers from the compilers inside drivers. */
@NullMarked
package dev.gamboa.internal.support.signals;

import org.jspecify.annotations.NullMarked;
