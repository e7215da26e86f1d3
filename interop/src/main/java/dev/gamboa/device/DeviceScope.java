package dev.gamboa.device;

import dev.gamboa.internal.runtime.CoreScope;

/**
 * Allocates and uploads on a stream, and owns what it makes. Safe from any thread.
 *
 * {@snippet :
 * try (DeviceScope scope = stream.scope()) {
 *   var y = scope.allocate(JAVA_FLOAT, n);
 *   stream.launch(kernel, Grid.exactly(n), scope.upload(new float[n]), y);
 *   float[] result = stream.download(y);
 * }
 * }
 */
public sealed interface DeviceScope extends Allocations, AutoCloseable permits CoreScope {
  /**
   * Closes every buffer that this made, with no wait. Work already queued still completes on them.
   * Allocating afterwards throws {@link IllegalStateException}. Does nothing a second time.
   */
  @Override
  void close();
}
