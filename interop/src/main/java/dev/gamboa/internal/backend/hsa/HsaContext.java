package dev.gamboa.internal.backend.hsa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.StreamOption;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.support.Segments;
import dev.gamboa.internal.support.Undo;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** An agent's memory, queues and code. HSA has no context of its own and no current device. */
final class HsaContext implements BackendContext {
  private static final Traits TRAITS = new Traits(true, false, false);

  private final HsaDevice device;
  private final Signals signals;

  /** HIP's waits end after a fault only if its own handler took it, so beside HIP that decides. */
  private final boolean claimsFaults;

  /** OpenMP lends the address of the agent's handle, which has to outlast every borrower. */
  private final MemorySegment agentPointer;

  private record Memory(MemorySegment handle, MemorySegment host, Runnable free)
      implements BackendMemory {
    @Override
    public boolean isZeroCopy() {
      return host.address() != 0;
    }

    @Override
    public void release() {
      free.run();
    }
  }

  HsaContext(HsaDevice device, boolean besideHip) {
    this.device = device;
    this.claimsFaults = !besideHip;
    this.signals = new Signals(device.ticksPerSecond);
    this.agentPointer = Arena.global().allocate(JAVA_LONG).copyFrom(device.agent.handle());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return MemorySegment.ofAddress(agentPointer.address());
  }

  @Override
  public MemorySegment contextHandle() {
    return MemorySegment.NULL;
  }

  @Override
  public CallerScope callerScope(@Nullable ForeignRuntime runtime) {
    return HsaStatus::failure;
  }

  @Override
  public BackendStream newStream(@Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    signals.checkNotLost();
    AqlQueue queue = AqlQueue.create(device.agent, signals, options);
    return Undo.onFailure(() -> streamOn(queue), queue::release);
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream) {
    return streamOn(AqlQueue.adopt(stream, signals));
  }

  private BackendStream streamOn(AqlQueue queue) {
    HsaStream stream = new HsaStream(device, signals, queue);
    if (claimsFaults) {
      Faults.claim(stream);
    }
    return stream;
  }

  @Override
  public long freeMemoryBytes() {
    signals.checkNotLost();
    return device.agent.freeMemoryBytes();
  }

  @Override
  public BackendMemory allocate(long byteSize) {
    long address = device.pools.device().allocate(byteSize);
    return memory(address, MemorySegment.NULL, () -> Pools.free(address));
  }

  @Override
  public BackendMemory allocateShared(long byteSize) {
    BackendMemory memory = allocateStaging(byteSize);
    Segments.fill(memory.host(), 0, byteSize, (byte) 0);
    return memory;
  }

  @Override
  public BackendMemory allocateStaging(long byteSize) {
    long address = device.pools.host().allocate(byteSize);
    return memory(address, Segments.at(address, byteSize), () -> Pools.free(address));
  }

  @Override
  public BackendMemory register(MemorySegment segment) {
    HostLocks.Hold hold = HostLocks.hold(device.agent, segment);
    return memory(hold.address(), segment, hold.release());
  }

  private Memory memory(long address, MemorySegment host, Runnable free) {
    return new Memory(
        MemorySegment.ofAddress(address), host, () -> signals.releaseUnlessLost(free));
  }

  @Override
  public BackendMemory borrow(MemorySegment handle, long byteSize) {
    long address = handle.address();
    PointerInfo known = byteSize == 0 ? null : new PointerInfo().ask(address);
    if (known != null && (known.isFromPool() || known.isLocked())) {
      // Locked memory has another address on the device, and either may be given.
      long offset = address - known.agentStart();
      if (offset < 0 || offset >= known.byteSize()) {
        offset = address - known.hostStart();
      }
      long left = known.byteSize() - offset;
      Validate.isTrue(
          byteSize <= left,
          "The allocation has %s bytes from %#x on, not %s",
          left,
          address,
          byteSize);
      address = known.agentStart() + offset;
    }
    return new Memory(MemorySegment.ofAddress(address), MemorySegment.NULL, () -> {});
  }

  @Override
  public Built<BackendProgram> compile(Compilation source) {
    return device.compiler.compile(ForeignRuntime.HSA, device.target, source).map(this::load);
  }

  @Override
  public String compilerIdentity() {
    return device.compiler.identity();
  }

  @Override
  public BackendProgram load(byte[] binary) {
    CodeObject code = CodeObject.read(ForeignRuntime.HSA, binary, device.target);
    return HsaProgram.load(
        device, signals, code, new Constructors(() -> newStream(null, Set.of())));
  }
}
