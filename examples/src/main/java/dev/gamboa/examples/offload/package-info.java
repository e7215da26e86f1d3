/** OpenMP's target constructs in Java: data that stays on the device, and library variants. */
@NullMarked
package dev.gamboa.examples.offload;

import org.jspecify.annotations.NullMarked;
