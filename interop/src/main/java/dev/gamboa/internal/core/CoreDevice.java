package dev.gamboa.internal.core;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.MemoryStats;
import dev.gamboa.device.Program;
import dev.gamboa.device.Recorder;
import dev.gamboa.device.Recording;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.device.Source;
import dev.gamboa.device.StreamOption;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendDevice;
import dev.gamboa.internal.backend.DeviceFacts;
import dev.gamboa.internal.backend.StreamOrigin;
import dev.gamboa.internal.backend.host.HostDevice;
import dev.gamboa.internal.core.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Device}: a piece of hardware and one context on it. */
public final class CoreDevice implements Device {
  private final int number;
  private final BackendDevice hardware;
  private final DeviceFacts facts;

  /** The listed device, which is this one unless the context is foreign. */
  private final CoreDevice listed;

  /** One for all the contexts of a listed device, since adopted ones may come and go quickly. */
  private final Executor freeing;

  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Context context;

  /** The foreign contexts in use on a listed device, by identity. Guarded by its lock. */
  private final Map<Object, CoreDevice> adopted = new HashMap<>();

  CoreDevice(int number, BackendDevice hardware) {
    this.number = number;
    this.hardware = hardware;
    this.facts = hardware.facts();
    this.listed = this;
    this.freeing = Daemons.pool("gamboa-free-", 1);
  }

  private CoreDevice(CoreDevice listed, BackendContext foreign) {
    this.number = listed.number;
    this.hardware = listed.hardware;
    this.facts = listed.facts;
    this.listed = listed;
    this.freeing = listed.freeing;
    this.context = new Context(this, foreign, true);
  }

  BackendDevice hardware() {
    return hardware;
  }

  DeviceFacts facts() {
    return facts;
  }

  Executor freeing() {
    return freeing;
  }

  CoreDevice listed() {
    return listed;
  }

  /** Returns the context, opening the primary one at first use. */
  Context context() {
    Context open = context;
    if (open != null) {
      return open;
    }
    lock.lock();
    try {
      open = context;
      if (open == null) {
        open = new Context(this, CompilerThreads.call(hardware::openPrimary), false);
        context = open;
      }
    } finally {
      lock.unlock();
    }
    CompilerThreads.warnIfDue();
    return open;
  }

  /** Returns a foreign context of this listed device, with a reference for the caller. */
  Context retainForeign(StreamOrigin.Foreign origin) {
    lock.lock();
    try {
      CoreDevice known = adopted.get(origin.identity());
      if (known == null || !known.context().tryRetain()) {
        known = new CoreDevice(this, origin.opener().get());
        adopted.put(origin.identity(), known);
      }
      return known.context();
    } finally {
      lock.unlock();
    }
  }

  /** Removes this foreign context from its listed device. */
  void forget() {
    listed.lock.lock();
    try {
      listed.adopted.values().remove(this);
    } finally {
      listed.lock.unlock();
    }
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public String name() {
    return facts.name();
  }

  @Override
  public Vendor vendor() {
    return hardware.vendor();
  }

  @Override
  public boolean isHost() {
    return hardware instanceof HostDevice;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return hardware.runtimes();
  }

  @Override
  public DeviceInfo info() {
    return facts;
  }

  @Override
  public DeviceStream newStream(StreamOption... options) {
    return CoreStream.create(context(), null, List.of(options).contains(StreamOption.TIMING));
  }

  @Override
  public SharedBuffer allocateShared(long byteSize) {
    return reported(Span.allocation(), context().shared.allocate(byteSize, false), "shared");
  }

  @Override
  public SharedBuffer allocateManaged(long byteSize) {
    return reported(Span.allocation(), context().shared.allocate(byteSize, true), "managed");
  }

  @Override
  public SharedBuffer register(MemorySegment segment) {
    return reported(Span.allocation(), context().shared.register(segment), "registered");
  }

  private SharedBuffer reported(@Nullable Span span, SharedBuffer buffer, String kind) {
    if (span != null) {
      span.end(this, buffer.byteSize(), kind);
    }
    return buffer;
  }

  /** Returns an open shared buffer that has some of the host addresses from start up to end. */
  public @Nullable SharedBuffer sharedOverlapping(long start, long end) {
    Context open = context;
    return open == null ? null : open.shared.ranges.overlapping(start, end);
  }

  @Override
  public Program compile(Source source) {
    return CoreProgram.compile(this, source);
  }

  @Override
  public Program load(MemorySegment binary) {
    return CoreProgram.load(this, binary);
  }

  @Override
  public Recording record(Consumer<Recorder> operations) {
    return CoreRecording.record(context(), operations);
  }

  @Override
  public void setCacheLimit(long bytes) {
    Validate.isTrue(bytes >= 0, "A cache limit cannot be negative: %d", bytes);
    context().pool.setCacheLimit(bytes);
  }

  @Override
  public MemoryStats memoryStats() {
    Context open = context;
    if (open == null) {
      return new MemoryTotals(0, 0, Pool.defaultCacheLimit(facts), 0);
    }
    long cached = open.pool.cachedBytes();
    long pooled = Math.max(0, open.pool.reservedBytes() - cached);
    return new MemoryTotals(
        pooled + open.shared.allocatedBytes(),
        cached,
        open.pool.cacheLimit(),
        open.pool.driverAllocations());
  }

  @Override
  public void trim() {
    Context open = context;
    if (open != null && open.tryRetain()) {
      try {
        open.trim(true);
      } finally {
        open.release();
      }
    }
  }

  /** Refuses a size that is negative, or that no single buffer of this device can have. */
  void checkAllocation(long byteSize, long limit) {
    if (byteSize < 0) {
      throw new IllegalArgumentException("A size cannot be negative: " + byteSize);
    }
    if (byteSize > limit) {
      throw new DeviceOutOfMemoryException(
          runtime(),
          byteSize
              + " bytes is more than one buffer of "
              + this
              + " can hold: "
              + limit
              + " (maxAllocationBytes)");
    }
  }

  /** Returns the default runtime, for exceptions; the host has none. */
  @Nullable ForeignRuntime runtime() {
    return isHost() ? null : runtimes().getFirst();
  }

  @Override
  public String toString() {
    return "device " + number + " (" + name() + (listed == this ? ")" : ", adopted context)");
  }
}
