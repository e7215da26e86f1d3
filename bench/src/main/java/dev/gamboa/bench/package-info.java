/** The command that runs the benchmarks and reports them. */
@NullMarked
package dev.gamboa.bench;

import org.jspecify.annotations.NullMarked;
