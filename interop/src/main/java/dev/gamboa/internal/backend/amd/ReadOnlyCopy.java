package dev.gamboa.internal.backend.amd;

import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceLostException;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendMemory;
import dev.gamboa.internal.backend.Segments;
import dev.gamboa.internal.backend.Undo;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/**
 * A pinned copy in place of read-only pages, such as a mapped file's. ROCm has no way to ask for
 * read access alone, so whether it can lock them depends on the kernel's driver.
 */
public record ReadOnlyCopy(BackendMemory copy, MemorySegment host) implements BackendMemory {
  /** Registers a segment, or copies it if it is read-only and the runtime refuses it. */
  public static BackendMemory unlessRegistered(
      BackendContext context, MemorySegment segment, Supplier<BackendMemory> registration) {
    try {
      return registration.get();
    } catch (DeviceException e) {
      if (!segment.isReadOnly() || e instanceof DeviceLostException) {
        throw e;
      }
      BackendMemory copy = context.allocateStaging(segment.byteSize());
      Undo.ifFails(
          () -> Segments.copy(segment, 0, copy.host(), 0, segment.byteSize()), copy::release);
      return new ReadOnlyCopy(copy, segment);
    }
  }

  @Override
  public MemorySegment handle() {
    return copy.handle();
  }

  @Override
  public boolean isZeroCopy() {
    return false;
  }

  @Override
  public void release() {
    copy.release();
  }
}
