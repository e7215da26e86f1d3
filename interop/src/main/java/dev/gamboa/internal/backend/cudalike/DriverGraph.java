package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.internal.backend.BackendGraph;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.Undo;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** An executable CUDA or HIP graph, captured on a stream of its own. */
record DriverGraph(Driver driver, MemorySegment executable) implements BackendGraph {
  static DriverGraph capture(Driver driver, Consumer<BackendStream> operations) {
    DriverStream stream = new DriverStream(driver, driver.call(driver::createStream), true, false);
    try {
      driver.run(() -> driver.beginCapture(stream.handle()));
      return Undo.onFailure(
          () -> {
            operations.accept(stream);
            return new DriverGraph(driver, driver.call(cell -> instantiate(driver, stream, cell)));
          },
          () -> discardCapture(driver, stream));
    } finally {
      Undo.quietly(stream::release);
    }
  }

  private static void discardCapture(Driver driver, DriverStream stream) {
    if (stream.isCapturing()) {
      MemorySegment graph = driver.call(cell -> driver.endCapture(stream.handle(), cell));
      driver.run(() -> driver.destroyGraph(graph));
    }
  }

  private static MemorySegment instantiate(Driver driver, DriverStream stream, MemorySegment cell) {
    MemorySegment graph = driver.endCapture(stream.handle(), cell);
    try {
      return driver.instantiateGraph(graph, cell);
    } finally {
      Undo.quietly(() -> driver.destroyGraph(graph));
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
