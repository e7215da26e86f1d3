/**
 * Devices, streams, buffers and programs. Start at {@link dev.gamboa.device.Devices}.
 *
 * <p>Everything here is safe from any thread, virtual ones included, except a {@link
 * dev.gamboa.device.Launch}, a {@link dev.gamboa.device.Recorder} and an adopted per-thread default
 * stream. Misuse throws {@link IllegalArgumentException}, {@link IndexOutOfBoundsException} or
 * {@link IllegalStateException} before it can reach a driver; a driver's failure throws {@link
 * dev.gamboa.device.DeviceException}. Every call leaves the thread's current context and device as
 * it found them.
 */
@NullMarked
package dev.gamboa.device;

import org.jspecify.annotations.NullMarked;
