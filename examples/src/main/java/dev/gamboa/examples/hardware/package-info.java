/** The pairings that the hardware check runs. */
@NullMarked
package dev.gamboa.examples.hardware;

import org.jspecify.annotations.NullMarked;
