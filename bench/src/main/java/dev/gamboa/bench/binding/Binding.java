package dev.gamboa.bench.binding;

import java.lang.foreign.MemorySegment;

/**
 * The operations as a user of C or of another binding writes them. Buffers are device pointers or
 * {@code cl_mem}s. Every copy has finished when its operation ends, and every status is checked.
 */
public interface Binding {
  Loop upload(MemorySegment host, long buffer);

  Loop download(long buffer, MemorySegment host);

  /** Uploads an array; {@code staging} is native memory of its size, for bindings that need it. */
  Loop upload(float[] host, MemorySegment staging, long buffer);

  /** Downloads to an array; {@code staging} is as for an upload. */
  Loop download(long buffer, MemorySegment staging, float[] host);

  Loop copy(long source, long target, long bytes);

  /** Allocates and frees, through the driver's pool if it has one. */
  Loop allocatePooled(long bytes);

  Loop allocateFresh(long bytes);

  /** Allocates, zeroes and frees host memory that the device can reach. */
  Loop allocatePinned(long bytes);

  Loop allocateAndWrite(MemorySegment host);

  /** Queues the kernel so many times, then waits. */
  Loop launch(KernelHandles kernel, int launchesPerWait);

  /** As {@link #launch}, for the row that counts only the cost of the calls. */
  default Loop launchOverhead(KernelHandles kernel, int launchesPerWait) {
    return launch(kernel, launchesPerWait);
  }
}
