/** The kinds of buffer, and the turns that host and device take with shared memory. */
@NullMarked
package dev.gamboa.internal.buffer;

import org.jspecify.annotations.NullMarked;
