/** The benchmarks, and the paired rounds that time them under JMH. */
@NullMarked
package dev.gamboa.bench.suite;

import org.jspecify.annotations.NullMarked;
