/**
 * Devices, streams, buffers and programs. Start at {@link dev.gamboa.device.Devices}.
 *
 * <p>Everything here but {@link dev.gamboa.device.Launch} is safe from any thread, virtual ones
 * included. Misuse throws {@link IllegalArgumentException}, {@link IndexOutOfBoundsException} or
 * {@link IllegalStateException} before it can reach a driver; a driver's failure throws {@link
 * dev.gamboa.device.DeviceException}. Every call leaves the thread's current context and device as
 * it found them.
 */
@NullMarked
package dev.gamboa.device;

import org.jspecify.annotations.NullMarked;
