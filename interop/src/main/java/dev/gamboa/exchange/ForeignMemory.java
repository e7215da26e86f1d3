package dev.gamboa.exchange;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.runtime.Core;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.lang3.Validate;

/** Makes buffers of the memory that one of a producer's structs names, and gives it back. */
final class ForeignMemory {
  private final DeviceStream stream;
  private final DlDevice place;
  private final boolean borrowed;
  private final List<Runnable> closes = new ArrayList<>();
  private final AtomicBoolean returned = new AtomicBoolean();

  /**
   * @param noun what the struct describes, for the message
   * @throws IllegalArgumentException if the stream's device cannot use memory of that place
   */
  ForeignMemory(DeviceStream stream, DlDevice place, String noun) {
    DlDevice ours = DlDevice.of(stream.device());
    this.stream = stream;
    this.place = place;
    this.borrowed = ours.addresses(place);
    Validate.isTrue(
        borrowed || place.isHostMemory(),
        "The %s is on %s, and the stream on %s",
        noun,
        place,
        ours);
  }

  /**
   * Returns a slice that is valid until {@link #giveBack}.
   *
   * @param data an address or a {@code cl_mem}
   * @param start where the buffer starts, in bytes from {@code data}
   */
  DeviceBuffer take(long data, long start, long byteSize, boolean readOnly) {
    SharedBuffer ours = borrowed || byteSize == 0 ? null : Loans.sharedAt(data + start, byteSize);
    DeviceBuffer buffer;
    if (ours != null && ours.device().equals(stream.device())) {
      // The producer holds our loan, which keeps the buffer open.
      closes.add(() -> awaitUnlessReturned(ours));
      buffer = ours;
    } else if (place.type() == DlDevice.OPENCL) {
      buffer = borrow(data, start, byteSize);
    } else if (borrowed || (ours != null && isPinnedForAll(ours))) {
      buffer = borrow(data + start, 0, byteSize);
    } else {
      return register(stream.device(), data + start, byteSize, readOnly);
    }
    return readOnly ? buffer.asReadOnly() : buffer;
  }

  private void awaitUnlessReturned(SharedBuffer ours) {
    if (!returned.get()) {
      Core.awaitWorkOn(ours);
    }
  }

  /** What one context of CUDA or HIP shares, all of them reach, and none can register again. */
  private boolean isPinnedForAll(SharedBuffer ours) {
    return Stream.of(ForeignRuntime.CUDA, ForeignRuntime.HIP)
        .anyMatch(runtime -> isOf(runtime, ours.device()) && isOf(runtime, stream.device()));
  }

  private static boolean isOf(ForeignRuntime runtime, Device device) {
    return device.runtimes().indexOf(runtime) == 0;
  }

  private DeviceBuffer borrow(long handle, long start, long byteSize) {
    Validate.isTrue(start >= 0, "The tensor starts %d bytes before its cl_mem", -start);
    // With a release action, closing refuses while a capture hides the work that it must wait for.
    DeviceBuffer whole = stream.borrow(MemorySegment.ofAddress(handle), start + byteSize, () -> {});
    closes.add(whole::close);
    return whole.slice(start, byteSize);
  }

  @SuppressWarnings("MustBeClosedChecker") // It closes with the buffer.
  private DeviceBuffer register(Device device, long address, long byteSize, boolean readOnly) {
    // The arena is what makes the segment throw once the producer has its memory back.
    Arena arena = Arena.ofShared();
    MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(byteSize, arena, null);
    DeviceBuffer whole = device.register(readOnly ? memory.asReadOnly() : memory);
    closes.add(whole::close);
    closes.add(() -> closeIfOpen(arena));
    return whole.slice(0, byteSize);
  }

  private static void closeIfOpen(Arena arena) {
    synchronized (arena) {
      if (arena.scope().isAlive()) {
        arena.close();
      }
    }
  }

  /** Undoes an import that failed, and leaves the memory with whoever called it. */
  void abandon(Throwable failure) {
    try {
      giveBack(() -> {});
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
  }

  /**
   * Waits for the work on the buffers, closes them, and tells the producer. Safe to run again and
   * from several threads, of which only one tells it.
   */
  void giveBack(Runnable tellProducer) {
    closes.forEach(Runnable::run);
    if (!returned.getAndSet(true)) {
      tellProducer.run();
    }
  }
}
