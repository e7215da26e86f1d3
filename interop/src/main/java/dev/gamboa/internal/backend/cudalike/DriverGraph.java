package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.device.DeviceException;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An executable CUDA or HIP graph, captured on a stream that has no other use.
 *
 * @param source what it was made from, which an update needs for naming a node
 */
record DriverGraph(
    Driver driver, MemorySegment source, MemorySegment executable, AtomicLong updates)
    implements BackendGraph {
  /** The same in CUDA and HIP. */
  private static final int CAPTURE_INVALIDATED = 901;

  private record Capturing(Driver driver, BackendStream stream) implements Capture {
    @Override
    public boolean updatesNodes() {
      return driver.updatesNodes();
    }

    @Override
    public long latestNode() {
      try (Arena arena = Arena.ofConfined()) {
        return driver.call(_ -> driver.latestNode(stream.handle(), arena));
      }
    }
  }

  /** Returns null if another thread spoilt the capture, as a wait for the whole device does. */
  static @Nullable DriverGraph capture(
      Driver driver, DriverStream stream, Consumer<Capture> operations) {
    try {
      driver.run(() -> driver.beginCapture(stream.handle()));
      Undo.ifFails(
          () -> operations.accept(new Capturing(driver, stream)),
          () -> discardCapture(driver, stream));
      return instantiate(driver, endCapture(driver, stream));
    } catch (DeviceException e) {
      if (e.status() == CAPTURE_INVALIDATED) {
        return null;
      }
      throw e;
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
    return Undo.onFailure(
        () ->
            new DriverGraph(
                driver,
                graph,
                driver.call(cell -> driver.instantiateGraph(graph, cell)),
                new AtomicLong()),
        () -> destroy(driver, graph));
  }

  private static void destroy(Driver driver, MemorySegment graph) {
    Undo.quietly(() -> driver.run(() -> driver.destroyGraph(graph)));
  }

  @Override
  public void launch(BackendStream stream) {
    ((DriverStream) stream).launchGraph(executable);
  }

  @Override
  public boolean isWornOut() {
    return updates.get() >= driver.updatesPerGraph();
  }

  @Override
  public void update(long node, BackendKernel kernel, KernelCall call) {
    updates.incrementAndGet();
    try (Arena arena = Arena.ofConfined()) {
      driver.run(
          () -> driver.updateNode(executable, MemorySegment.ofAddress(node), kernel, call, arena));
    }
  }

  @Override
  public void release() {
    driver.run(() -> driver.destroyExecutable(executable));
    destroy(driver, source);
  }
}
