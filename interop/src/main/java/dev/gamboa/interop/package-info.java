/**
 * OpenMP's interop object: the native handles of a device and a stream, for other libraries to use.
 * Start at {@link dev.gamboa.interop.Interop}.
 */
@NullMarked
package dev.gamboa.interop;

import org.jspecify.annotations.NullMarked;
