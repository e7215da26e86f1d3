/**
 * Wires the other layers into devices and streams. {@code offload}, {@code exchange} and {@code
 * interop} enter through {@code Core} and {@code HandleLease}.
 */
@NullMarked
package dev.gamboa.internal.runtime;

import org.jspecify.annotations.NullMarked;
