package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An executable CUDA or HIP graph, captured on a stream of its own. */
record DriverGraph(Driver driver, MemorySegment executable) implements BackendGraph {
  /** The same in CUDA and HIP. */
  private static final int CAPTURE_INVALIDATED = 901;

  /** Returns null if another thread spoilt the capture, as a wait for the whole device does. */
  static @Nullable DriverGraph capture(Driver driver, Consumer<BackendStream> operations) {
    DriverStream stream = new DriverStream(driver, driver.call(driver::createStream), true, false);
    try {
      driver.run(() -> driver.beginCapture(stream.handle()));
      Undo.ifFails(() -> operations.accept(stream), () -> discardCapture(driver, stream));
      return instantiate(driver, endCapture(driver, stream));
    } catch (DeviceException e) {
      if (e.status() == CAPTURE_INVALIDATED) {
        return null;
      }
      throw e;
    } finally {
      Undo.quietly(stream::release);
    }
  }

  private static MemorySegment endCapture(Driver driver, DriverStream stream) {
    try {
      return driver.call(cell -> driver.endCapture(stream.handle(), cell));
    } catch (DeviceException e) {
      // HIP goes on reporting a spoilt capture after its end, and crashes if it is ended again.
      if (e.status() != CAPTURE_INVALIDATED) {
        Undo.quietly(() -> discardCapture(driver, stream));
      }
      throw e;
    }
  }

  private static void discardCapture(Driver driver, DriverStream stream) {
    if (stream.isCapturing()) {
      MemorySegment graph = driver.call(cell -> driver.endCapture(stream.handle(), cell));
      driver.run(() -> driver.destroyGraph(graph));
    }
  }

  private static DriverGraph instantiate(Driver driver, MemorySegment graph) {
    try {
      return new DriverGraph(driver, driver.call(cell -> driver.instantiateGraph(graph, cell)));
    } finally {
      Undo.quietly(() -> driver.run(() -> driver.destroyGraph(graph)));
    }
  }

  @Override
  public boolean launch(BackendStream stream) {
    if (stream instanceof DriverStream own) {
      own.launchGraph(executable);
      return true;
    }
    return false;
  }

  @Override
  public void release() {
    driver.run(() -> driver.destroyExecutable(executable));
  }
}
