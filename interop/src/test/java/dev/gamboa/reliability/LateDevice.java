package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendDevice;
import dev.gamboa.internal.backend.BackendEvent;
import dev.gamboa.internal.backend.BackendKernel;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.BackendProgram;
import dev.gamboa.internal.backend.BackendStream;
import dev.gamboa.internal.backend.DeviceFacts;
import dev.gamboa.internal.backend.GridLimits;
import dev.gamboa.internal.backend.KernelCall;
import dev.gamboa.internal.backend.PlatformFacts;
import dev.gamboa.internal.backend.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A backend in plain Java, which a model checker can see into. Work runs only when it is waited
 * for, so a missing dependency shows as wrong bytes. This object's lock guards all of it.
 */
final class LateDevice implements BackendDevice, BackendContext {
  /** Four of the pool's smallest blocks, so that a few buffers make it split and merge. */
  private static final int ALLOCATION_BYTES = 1024;

  private static final DeviceFacts FACTS =
      new DeviceFacts(
          new PlatformFacts("", "", "", "", List.of()),
          DeviceType.GPU,
          "late",
          "",
          "",
          "",
          "",
          "",
          "",
          List.of(),
          1,
          0,
          1 << 20,
          ALLOCATION_BYTES,
          0,
          0,
          false,
          new GridLimits(0, List.of(), List.of(), 0),
          1);

  private long nextAddress = ALLOCATION_BYTES;
  private int allocations;

  synchronized int allocations() {
    return allocations;
  }

  private final class Memory implements BackendMemory {
    private final MemorySegment handle = MemorySegment.ofAddress(nextAddress);
    private byte[] bytes = new byte[ALLOCATION_BYTES];

    byte[] bytes() {
      return requireNonNull(bytes, "used after its release");
    }

    @Override
    public MemorySegment handle() {
      return handle;
    }

    @Override
    public MemorySegment host() {
      return MemorySegment.NULL;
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
      }
    }
  }

  private final class Event implements BackendEvent {
    private LateStream stream;
    private int position;

    @Override
    public boolean isDone() {
      synchronized (LateDevice.this) {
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

  private final class LateStream implements BackendStream {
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
    public void fill(BackendMemory target, long offset, long bytes, byte value) {
      queue(
          () ->
              Arrays.fill(((Memory) target).bytes(), (int) offset, (int) (offset + bytes), value));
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
        ((Event) event).stream = this;
        ((Event) event).position = work.size();
      }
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
    allocations++;
    nextAddress += ALLOCATION_BYTES;
    return new Memory();
  }

  @Override
  public BackendStream newStream(ForeignRuntime runtime, boolean timing) {
    return new LateStream();
  }

  @Override
  public Traits traits() {
    return new Traits(true, true, true, false);
  }

  @Override
  public DeviceFacts facts() {
    return FACTS;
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
  public BackendProgram compile(Source.Language language, String text, List<String> options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public BackendProgram load(byte[] binary) {
    throw new UnsupportedOperationException();
  }
}
