package dev.gamboa.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.StreamOption;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A backend in plain Java, which a model checker can see into. Work runs only when it is waited
 * for, so a missing dependency shows as wrong bytes. This object's lock guards all of it.
 */
public final class LateDevice implements BackendDevice, BackendContext {
  /** Four of the pool's smallest blocks. */
  private static final int ALLOCATION_BYTES = 1024;

  private final DeviceFacts facts;
  private final boolean pointers;
  private long nextAddress = ALLOCATION_BYTES;
  private int allocations;
  private long allocatedBytes;
  private int frees;
  private int eventCalls;

  /**
   * Creates one whose allocations are so small that a few buffers make the pool split and merge.
   */
  private RuntimeException nextPollsFailure;

  public LateDevice() {
    this(true, 1 << 20, ALLOCATION_BYTES);
  }

  /** Only the first {@link #ALLOCATION_BYTES} of each allocation can be used. */
  public LateDevice(boolean pointers, long memoryBytes, long maxAllocationBytes) {
    var platform = new PlatformFacts("", "", "", "", List.of());
    DeviceFacts.Builder found = DeviceFacts.builder(platform, DeviceType.GPU, "late");
    found.memoryBytes = memoryBytes;
    found.maxAllocationBytes = maxAllocationBytes;
    this.facts = found.build();
    this.pointers = pointers;
  }

  public synchronized long allocatedBytes() {
    return allocatedBytes;
  }

  public synchronized void failNextPoll(RuntimeException failure) {
    nextPollsFailure = failure;
  }

  public synchronized int frees() {
    return frees;
  }

  /** Returns how often an event has been recorded or asked about. */
  public synchronized int eventCalls() {
    return eventCalls;
  }

  public synchronized int allocations() {
    return allocations;
  }

  private final class Memory implements BackendMemory {
    private final MemorySegment handle = MemorySegment.ofAddress(nextAddress);
    private final long size;
    private byte[] bytes = new byte[ALLOCATION_BYTES];

    Memory(long size) {
      this.size = size;
    }

    byte[] bytes() {
      return requireNonNull(bytes, "used after its release");
    }

    @Override
    public MemorySegment handle() {
      return handle;
    }

    @Override
    public MemorySegment host() {
      return MemorySegment.ofArray(bytes());
    }

    @Override
    public boolean isZeroCopy() {
      return false;
    }

    @Override
    public void release() {
      synchronized (LateDevice.this) {
        var _ = bytes();
        bytes = null;
        allocations--;
        frees++;
        allocatedBytes -= size;
      }
    }
  }

  private final class Event implements BackendEvent {
    private LateStream stream;
    private int position;

    @Override
    public MemorySegment handle() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isDone() {
      synchronized (LateDevice.this) {
        eventCalls++;
        RuntimeException failure = nextPollsFailure;
        if (failure != null) {
          nextPollsFailure = null;
          throw failure;
        }
        return stream.done >= position;
      }
    }

    @Override
    public void await() {
      stream.runUpTo(position);
    }

    @Override
    public long nanosSince(BackendEvent start) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void release() {}
  }

  private final class LateStream implements BackendStream.Direct {
    private final List<Runnable> work = new ArrayList<>();
    private int done;

    private void queue(Runnable operation) {
      synchronized (LateDevice.this) {
        work.add(operation);
      }
    }

    private void runUpTo(int position) {
      synchronized (LateDevice.this) {
        while (done < Math.min(position, work.size())) {
          work.get(done++).run();
        }
      }
    }

    @Override
    public MemorySegment handle() {
      return MemorySegment.NULL;
    }

    @Override
    public boolean canFollow(BackendStream other) {
      return true;
    }

    @Override
    public void copy(BackendMemory source, long from, BackendMemory target, long to, long bytes) {
      queue(
          () ->
              System.arraycopy(
                  ((Memory) source).bytes(),
                  (int) from,
                  ((Memory) target).bytes(),
                  (int) to,
                  (int) bytes));
    }

    @Override
    public void write(MemorySegment source, BackendMemory target, long to, long bytes) {
      queue(
          () ->
              MemorySegment.copy(
                  source, JAVA_BYTE, 0, ((Memory) target).bytes(), (int) to, (int) bytes));
      synchronize();
    }

    @Override
    public void read(BackendMemory source, long from, MemorySegment target, long bytes) {
      queue(
          () ->
              MemorySegment.copy(
                  ((Memory) source).bytes(), (int) from, target, JAVA_BYTE, 0, (int) bytes));
      synchronize();
    }

    @Override
    public long map(BackendMemory memory, long offset, long bytes, boolean forWriting) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void unmap(BackendMemory memory, long address) {
      throw new UnsupportedOperationException();
    }

    @Override
    public BackendStream.Traits traits() {
      return new BackendStream.Traits(Set.of(), true, true);
    }

    @Override
    public void fill(BackendMemory target, long offset, long bytes, byte value) {
      queue(
          () ->
              Arrays.fill(((Memory) target).bytes(), (int) offset, (int) (offset + bytes), value));
    }

    @Override
    public void fillInts(BackendMemory target, long offset, long bytes, int value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void launch(BackendKernel kernel, KernelCall call) {
      throw new UnsupportedOperationException();
    }

    @Override
    public BackendEvent newEvent() {
      return new Event();
    }

    @Override
    public void record(BackendEvent event) {
      synchronized (LateDevice.this) {
        eventCalls++;
        ((Event) event).stream = this;
        ((Event) event).position = work.size();
      }
    }

    @Override
    public void waitForForeign(MemorySegment event) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void waitFor(BackendEvent event) {
      LateStream other = ((Event) event).stream;
      int position = ((Event) event).position;
      queue(() -> other.runUpTo(position));
    }

    @Override
    public void synchronize() {
      runUpTo(Integer.MAX_VALUE);
    }

    @Override
    public void release() {}
  }

  @Override
  public synchronized BackendMemory allocate(long byteSize) {
    if (allocatedBytes + byteSize > facts.memoryBytes()) {
      throw new DeviceOutOfMemoryException(ForeignRuntime.SYCL, "full");
    }
    Memory memory = new Memory(byteSize);
    allocations++;
    allocatedBytes += byteSize;
    nextAddress += byteSize;
    return memory;
  }

  @Override
  public synchronized BackendMemory allocateStaging(long byteSize) {
    Memory staging = new Memory(0);
    staging.bytes = new byte[(int) byteSize];
    allocations++;
    return staging;
  }

  @Override
  public long freeMemoryBytes() {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendStream newStream(ForeignRuntime runtime, Set<StreamOption> options) {
    return new LateStream();
  }

  @Override
  public Traits traits() {
    return new Traits(pointers, true, false);
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public Vendor vendor() {
    return Vendor.UNKNOWN;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return List.of(ForeignRuntime.SYCL);
  }

  @Override
  public BackendContext openPrimary() {
    return this;
  }

  @Override
  public StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream) {
    return null;
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return MemorySegment.NULL;
  }

  @Override
  public MemorySegment contextHandle() {
    return MemorySegment.NULL;
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream) {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendMemory allocateShared(long byteSize) {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendMemory register(MemorySegment segment) {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendMemory borrow(MemorySegment handle, long byteSize) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Built<BackendProgram> compile(Compilation source) {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendProgram load(byte[] binary) {
    throw new UnsupportedOperationException();
  }
}
