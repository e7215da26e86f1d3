package dev.gamboa.internal.backend.opencl;

import dev.gamboa.device.DeviceType;
import dev.gamboa.internal.spi.DeviceFacts;

/**
 * Where one driver parts from the specification.
 *
 * @param finishSkipsFlushedWork rusticl of Mesa 22.3: {@code clFinish} does not wait for that
 * @param finishReportsFailure NVIDIA: {@code clFinish} tells of a failed command, with no event
 * @param failsOnlyAfterEvents PoCL's basic device runs a command inside the call that queues it,
 *     unless it has to wait for someone's event
 * @param racesOnSubBuffers a CPU under PoCL 7: a command on a buffer reads the list of its
 *     sub-buffers with no lock, while the thread that ends another command may be freeing one
 * @param nanosPerTick Apple silicon gives profiling times in ticks of a 24 MHz clock
 */
record Quirks(
    boolean finishSkipsFlushedWork,
    boolean finishReportsFailure,
    boolean failsOnlyAfterEvents,
    boolean racesOnSubBuffers,
    double nanosPerTick) {
  static Quirks of(DeviceFacts facts) {
    String platform = facts.platform().name();
    boolean apple = platform.equals("Apple");
    boolean pocl = platform.equals("Portable Computing Language");
    return new Quirks(
        platform.equals("rusticl"),
        platform.startsWith("NVIDIA"),
        pocl && (facts.name().startsWith("basic-") || facts.name().startsWith("cpu-minimal-")),
        pocl
            && facts.type() == DeviceType.CPU
            && !facts.platform().version().matches("(?i).*PoCL [0-6]\\..*"),
        apple && facts.name().startsWith("Apple ") ? 125.0 / 3 : 1);
  }
}
