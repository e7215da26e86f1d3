package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.StreamOption;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendMemory.Place;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.support.Carriers;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Memory, streams and graphs of a CUDA or HIP context. Programs are each runtime's own. */
public abstract class DriverContext implements BackendContext {
  private static final Traits TRAITS = new Traits(true, false, true);

  private final Driver driver;
  private final boolean unifiedMemory;

  /** Weak, since an adopted context comes and goes. */
  private final Set<DriverContext> peers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /**
   * They last as long as the context. A library's handle keeps the stream of a recorded call, and
   * rocBLAS looks at that when it is given its next one.
   */
  private final Queue<DriverStream> captureStreams = new ConcurrentLinkedQueue<>();

  protected DriverContext(Driver driver, DeviceFacts facts) {
    this.driver = driver;
    this.unifiedMemory = facts.hasUnifiedMemory();
    driver.linkReleases();
  }

  private record Memory(
      MemorySegment handle, MemorySegment host, boolean isZeroCopy, Place place, Runnable free)
      implements BackendMemory {
    @Override
    public void release() {
      free.run();
    }
  }

  private Memory owned(long address, MemorySegment host, Place place, Runnable free) {
    return memory(address, host, place, () -> driver.run(free));
  }

  private Memory borrowed(long address, MemorySegment host, Place place) {
    return memory(address, host, place, () -> {});
  }

  private Memory memory(long address, MemorySegment host, Place place, Runnable release) {
    boolean zeroCopy = host.address() != 0 && (place != Place.MANAGED || unifiedMemory);
    return new Memory(MemorySegment.ofAddress(address), host, zeroCopy, place, release);
  }

  @Override
  public final Traits traits() {
    return TRAITS;
  }

  @Override
  public final CallerScope callerScope(@Nullable ForeignRuntime runtime) {
    return driver.callerScope();
  }

  @Override
  public final boolean reaches(BackendContext other) {
    return other instanceof DriverContext peer && driver.isSameRuntime(peer.driver);
  }

  @Override
  public final boolean isConnectedTo(BackendContext other) {
    return peers.contains(other);
  }

  /** Access stays on for good: other libraries in these contexts may have come to rely on it. */
  @Override
  public final void connectTo(BackendContext other) {
    DriverContext peer = (DriverContext) other;
    tryToReach(peer);
    peer.tryToReach(this);
  }

  private void tryToReach(DriverContext peer) {
    try {
      driver.run(() -> driver.enablePeerAccess(peer.driver, Scratch.ofThread()));
    } catch (DeviceException e) {
      // It was on already, or the copy goes through the host. A loss shows at the copy itself.
    }
    peers.add(peer);
  }

  @Override
  public final BackendStream newStream(
      @Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    MemorySegment stream =
        options.contains(StreamOption.HIGH_PRIORITY)
            ? driver.call(driver::createUrgentStream)
            : driver.call(driver::createStream);
    return new DriverStream(driver, stream, true, options.contains(StreamOption.TIMING));
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream) {
    return new DriverStream(driver, stream, false, false);
  }

  @Override
  public final long freeMemoryBytes() {
    return driver.call(driver::freeMemoryBytes);
  }

  @Override
  public final BackendMemory allocate(long byteSize) {
    long address = driver.call(cell -> driver.allocate(byteSize, cell));
    return owned(address, MemorySegment.NULL, Place.DEVICE, () -> driver.free(address));
  }

  @Override
  public final BackendMemory allocateShared(long byteSize) {
    return zeroed(allocateStaging(byteSize));
  }

  @Override
  public final BackendMemory allocateStaging(long byteSize) {
    return driver.call(
        cell -> {
          long address = driver.allocatePinned(byteSize, cell);
          return mapped(Segments.at(address, byteSize), cell, () -> driver.freePinned(address));
        });
  }

  @Override
  public final BackendMemory allocateManaged(long byteSize) {
    long address = driver.call(cell -> driver.allocateManaged(byteSize, cell));
    MemorySegment host = Segments.at(address, byteSize);
    return zeroed(owned(address, host, Place.MANAGED, () -> driver.free(address)));
  }

  private static BackendMemory zeroed(BackendMemory memory) {
    Segments.fill(memory.host(), 0, memory.host().byteSize(), (byte) 0);
    return memory;
  }

  @Override
  public final BackendMemory register(MemorySegment segment) {
    return driver.call(
        cell -> {
          KnownMemory first = driver.lookUp(segment.address());
          KnownMemory last = driver.lookUp(segment.address() + segment.byteSize() - 1);
          if (first == null && last == null) {
            return pin(segment, cell);
          }
          // HIP would accept it, and unregistering it would then remove the owner's entry.
          if (first == null || last == null || first.allocation() != last.allocation()) {
            throw new IllegalArgumentException(
                "Cannot register %d bytes at %#x: only part of them is in one allocation or registration that the driver already has"
                    .formatted(segment.byteSize(), segment.address()));
          }
          return borrowed(onDevice(segment.address(), first), segment, first.place());
        });
  }

  private Memory pin(MemorySegment segment, MemorySegment cell) {
    try {
      driver.register(segment);
    } catch (DeviceException e) {
      if (e instanceof DeviceLostException
          || !segment.isReadOnly()
          || !driver.reachesPageableMemory()) {
        throw e;
      }
      return borrowed(segment.address(), segment, Place.PAGEABLE);
    }
    return mapped(segment, cell, () -> driver.unregister(segment.address()));
  }

  private Memory mapped(MemorySegment host, MemorySegment cell, Runnable free) {
    long address = Undo.onFailure(() -> driver.deviceAddressOf(host.address(), cell), free);
    return owned(address, host, Place.PINNED, free);
  }

  @Override
  public final BackendMemory borrow(MemorySegment handle, long byteSize) {
    long address = handle.address();
    if (byteSize == 0) {
      return borrowed(address, MemorySegment.NULL, Place.DEVICE);
    }
    return Carriers.briefly(
        () -> {
          KnownMemory known = driver.lookUp(address);
          if (known == null) {
            return borrowed(address, MemorySegment.NULL, Place.PAGEABLE);
          }
          if (byteSize > known.bytesLeft()
              && !(driver.isMappedInPieces(address)
                  && driver.isMappedInPieces(address + byteSize - 1))) {
            throw new IllegalArgumentException(
                "The allocation has %s bytes from %#x on, not %s"
                    .formatted(known.bytesLeft(), address, byteSize));
          }
          return borrowed(onDevice(address, known), MemorySegment.NULL, known.place());
        });
  }

  /** Registered host memory may have another address on the device. */
  private long onDevice(long address, KnownMemory known) {
    return known.place() == Place.PINNED
        ? driver.ask(cell -> driver.deviceAddressOf(address, cell))
        : address;
  }

  @Override
  public final @Nullable BackendGraph buildGraph(Consumer<BackendGraph.Capture> operations) {
    if (!driver.hasGraphs()) {
      return null;
    }
    DriverStream stream = captureStreams.poll();
    if (stream == null) {
      stream = new DriverStream(driver, driver.call(driver::createStream), true, false);
    }
    try {
      return DriverGraph.capture(driver, stream, operations);
    } finally {
      captureStreams.add(stream);
    }
  }

  @Override
  public final boolean canBeDestroyed() {
    return true;
  }

  @Override
  public final void trim() {
    for (MemorySegment event; (event = driver.spareEvents.poll()) != null; ) {
      Undo.quietly(new DriverEvent(driver, event, false)::release);
    }
  }

  @Override
  public final void release() {
    driver.release();
    trim();
    for (DriverStream stream; (stream = captureStreams.poll()) != null; ) {
      Undo.quietly(stream::release);
    }
  }

  @Override
  public final void synchronize() {
    driver.run(driver::synchronizeContext);
  }
}
