package dev.gamboa.offload;

import dev.gamboa.device.DeviceLostException;
import java.util.List;

/**
 * A structured data region, as {@code #pragma omp target data} makes. Close it before its stream.
 * Safe from any thread that may access its segments.
 */
public final class DataRegion implements AutoCloseable {
  private final DataEnvironment environment;
  private final List<DataEnvironment.Item> items;
  private final Object lock = new Object();
  private boolean closed;

  DataRegion(DataEnvironment environment, List<DataEnvironment.Item> items) {
    this.environment = environment;
    this.items = items;
  }

  /**
   * Lowers the counts, and copies back and frees what falls to 0. If that fails, nothing has
   * changed and the region stays open, unless the device is lost. Does nothing once it has
   * succeeded.
   */
  @Override
  public void close() {
    synchronized (lock) {
      try {
        if (!closed) {
          environment.close(items);
          closed = true;
        }
      } catch (DeviceLostException e) {
        // No later try could bring the data back.
        environment.closeNow(items, false);
        closed = true;
        throw e;
      }
    }
  }
}
