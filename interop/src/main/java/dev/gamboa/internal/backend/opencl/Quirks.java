package dev.gamboa.internal.backend.opencl;

import dev.gamboa.internal.spi.DeviceFacts;

/**
 * Where one driver parts from the specification.
 *
 * @param finishSkipsFlushedWork rusticl of Mesa 22.3: {@code clFinish} does not wait for that
 * @param fillNeedsEvent macOS: a fill that is given no event corrupts data
 * @param nanosPerTick Apple silicon gives profiling times in ticks of a 24 MHz clock
 */
record Quirks(boolean finishSkipsFlushedWork, boolean fillNeedsEvent, double nanosPerTick) {
  static Quirks of(DeviceFacts facts) {
    String platform = facts.platform().name();
    boolean apple = platform.equals("Apple");
    return new Quirks(
        platform.equals("rusticl"),
        apple,
        apple && facts.name().startsWith("Apple ") ? 125.0 / 3 : 1);
  }
}
