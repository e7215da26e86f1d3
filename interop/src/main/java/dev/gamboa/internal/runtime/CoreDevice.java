package dev.gamboa.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceInfo;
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
import dev.gamboa.internal.kernel.CoreProgram;
import dev.gamboa.internal.order.ContextState;
import dev.gamboa.internal.pool.MemoryTotals;
import dev.gamboa.internal.pool.Pool;
import dev.gamboa.internal.recording.CoreRecorder;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import dev.gamboa.internal.support.CompilerThreads;
import dev.gamboa.internal.support.Daemons;
import dev.gamboa.internal.support.jfr.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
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

  private volatile @Nullable Context context;

  /** The foreign contexts in use on a listed device, by identity. Guarded by this. */
  private final Map<Object, CoreDevice> adopted = new HashMap<>();

  /** Wraps a device. Only the registry and tests with a backend of their own call this. */
  public CoreDevice(int number, BackendDevice hardware) {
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
    this.context =
        new Context(this, foreign, freeing, listed::trimEveryContext, () -> listed.forget(this));
  }

  BackendDevice hardware() {
    return hardware;
  }

  CoreDevice listed() {
    return listed;
  }

  /** Returns the context, opening the primary one at first use. */
  Context context() {
    Context open = context;
    if (open == null) {
      open = openPrimary();
      CompilerThreads.warnIfDue();
    }
    return open;
  }

  private synchronized Context openPrimary() {
    Context open = context;
    if (open == null) {
      open =
          new Context(
              this,
              CompilerThreads.call(hardware::openPrimary),
              freeing,
              this::trimEveryContext,
              null);
      context = open;
    }
    return open;
  }

  /** Returns a foreign context of this listed device, with a reference for the caller. */
  synchronized Context retainForeign(StreamOrigin.Foreign origin) {
    CoreDevice known = adopted.get(origin.identity());
    if (known == null || !known.context().state.tryRetain()) {
      known = new CoreDevice(this, origin.opener().get());
      adopted.put(origin.identity(), known);
    }
    return known.context();
  }

  /** The contexts of a card share its memory. */
  private void trimEveryContext() {
    List<CoreDevice> all;
    synchronized (this) {
      all = Stream.concat(Stream.of(this), adopted.values().stream()).toList();
    }
    all.forEach(device -> device.trim(false));
  }

  private synchronized void forget(CoreDevice foreign) {
    adopted.values().remove(foreign);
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
    return runtimes().isEmpty();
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
    return CoreStream.create(context(), null, Set.copyOf(List.of(options)));
  }

  @Override
  public SharedBuffer allocateShared(long byteSize) {
    return reported(Span.allocation(), context().shared.allocate(byteSize, false), "shared");
  }

  @Override
  public SharedBuffer allocateShared(long byteSize, Arena arena) {
    requireNonNull(arena, "arena");
    return reported(Span.allocation(), context().shared.allocateIn(arena, byteSize), "shared");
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

  @Override
  public Program compile(Source source) {
    return CoreProgram.compile(context().pools, source);
  }

  @Override
  public Program load(MemorySegment binary) {
    return CoreProgram.load(context().pools, binary);
  }

  @Override
  public Recording record(Consumer<Recorder> operations) {
    return CoreRecorder.record(context().state, operations);
  }

  @Override
  public void setCacheLimit(long bytes) {
    Validate.isTrue(bytes >= 0, "A cache limit cannot be negative: %d", bytes);
    context().pools.device.setCacheLimit(bytes);
  }

  @Override
  public long freeMemoryBytes() {
    ContextState state = context().state;
    state.loss.check();
    state.retain();
    try {
      return state.call(state.backend::freeMemoryBytes);
    } finally {
      state.release();
    }
  }

  @Override
  public MemoryStats memoryStats() {
    Context open = context;
    if (open == null) {
      return new MemoryTotals(0, 0, Pool.defaultCacheLimit(facts), 0);
    }
    return open.pools.device.totals(open.shared.allocatedBytes());
  }

  @Override
  public void trim() {
    trim(true);
  }

  private void trim(boolean byUser) {
    Context open = context;
    if (open != null) {
      open.trim(byUser);
    }
  }

  @Override
  public String toString() {
    return "device " + number + " (" + name() + (listed == this ? ")" : ", adopted context)");
  }
}
