package dev.gamboa.internal.backend.host;

import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.BackendEvent;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Set;

/** A stream whose every operation is complete when it returns. */
final class HostStream implements BackendStream.Direct {
  private static final Traits TRAITS = new Traits(Set.of(), true, true);

  private static final class Event implements BackendEvent {
    private long nanoTime;

    @Override
    public boolean isDone() {
      return true;
    }

    @Override
    public void await() {}

    @Override
    public MemorySegment handle() {
      throw noHandles();
    }

    @Override
    public long nanosSince(BackendEvent start) {
      return nanoTime - ((Event) start).nanoTime;
    }

    @Override
    public void release() {}
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public MemorySegment handle() {
    return MemorySegment.NULL;
  }

  @Override
  public boolean canFollow(BackendStream other) {
    return other instanceof HostStream;
  }

  @Override
  public void copy(
      BackendMemory source,
      long sourceOffset,
      BackendMemory target,
      long targetOffset,
      long bytes) {
    Segments.copy(source.host(), sourceOffset, target.host(), targetOffset, bytes);
  }

  @Override
  public void write(MemorySegment source, BackendMemory target, long targetOffset, long bytes) {
    Segments.copy(source, 0, target.host(), targetOffset, bytes);
  }

  @Override
  public void read(BackendMemory source, long sourceOffset, MemorySegment target, long bytes) {
    Segments.copy(source.host(), sourceOffset, target, 0, bytes);
  }

  @Override
  public long map(BackendMemory memory, long offset, long bytes, boolean forWriting) {
    return memory.host().address() + offset;
  }

  @Override
  public void unmap(BackendMemory memory, long address) {}

  @Override
  public void fill(BackendMemory target, long offset, long bytes, byte value) {
    Segments.fill(target.host(), offset, bytes, value);
  }

  @Override
  public void fillInts(BackendMemory target, long offset, long bytes, int value) {
    MemorySegment memory = target.host();
    for (long at = 0; at < bytes; at += Integer.BYTES) {
      memory.set(ValueLayout.JAVA_INT_UNALIGNED, offset + at, value);
    }
  }

  @Override
  public void launch(BackendKernel kernel, KernelCall call) {
    throw HostContext.noKernels();
  }

  @Override
  public BackendEvent newEvent() {
    return new Event();
  }

  @Override
  public void record(BackendEvent event) {
    ((Event) event).nanoTime = System.nanoTime();
  }

  @Override
  public void waitFor(BackendEvent event) {}

  @Override
  public void waitForForeign(MemorySegment event) {
    throw noHandles();
  }

  private static UnavailableException noHandles() {
    return new UnavailableException(null, "The host has no native events");
  }

  @Override
  public void synchronize() {}

  @Override
  public void release() {}
}
