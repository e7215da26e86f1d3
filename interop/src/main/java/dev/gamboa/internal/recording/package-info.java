/** Sequences of operations that are recorded once and replayed. */
@NullMarked
package dev.gamboa.internal.recording;

import org.jspecify.annotations.NullMarked;
