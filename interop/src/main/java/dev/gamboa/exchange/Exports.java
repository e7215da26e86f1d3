package dev.gamboa.exchange;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.internal.support.Daemons;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The tensors that consumers hold, and the one deleter that they all call. */
final class Exports {
  /** A release may wait for a stream or for Python's lock; beyond this many, the rest queue. */
  private static final int RELEASE_THREADS = 8;

  private record Export(ManagedTensor struct, Runnable release) {}

  /** By the struct's address, so that the deleter reads no memory that may be gone. */
  private static final Map<Long, Export> LIVE = new ConcurrentHashMap<>();

  private static final Executor RELEASES = Daemons.pool("gamboa-dlpack-", RELEASE_THREADS);

  /** Never freed: a consumer may call it at any time. */
  private static final MemorySegment DELETER = linkDeleter();

  private Exports() {}

  static MemorySegment export(Tensor tensor, Runnable release) {
    ManagedTensor struct = describe(tensor);
    LIVE.put(struct.address(), new Export(struct, release));
    return MemorySegment.ofAddress(struct.address());
  }

  private static ManagedTensor describe(Tensor tensor) {
    DeviceBuffer buffer = tensor.buffer();
    long origin = tensor.byteOffset();
    // DLPack asks for NULL in an empty tensor. Slicing checks that the buffer is open.
    boolean empty = buffer.slice(0, buffer.byteSize()).byteSize() == 0;
    DlDevice device = DlDevice.holding(buffer);
    if (empty) {
      return ManagedTensor.describing(tensor, device, 0, 0, DELETER);
    }
    long start =
        (buffer instanceof SharedBuffer shared ? shared.segment() : buffer.handle()).address();
    // Some consumers ignore byte_offset, so it is used only where data is not an address.
    return device.type() == DlDevice.OPENCL
        ? ManagedTensor.describing(tensor, device, start, origin, DELETER)
        : ManagedTensor.describing(tensor, device, start + origin, 0, DELETER);
  }

  private static MemorySegment linkDeleter() {
    try {
      MethodHandle delete =
          MethodHandles.lookup()
              .findStatic(Exports.class, "delete", ManagedTensor.DELETER.toMethodType());
      return Linker.nativeLinker().upcallStub(delete, ManagedTensor.DELETER, Arena.global());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Exports.delete", e);
    }
  }

  /** Runs on the consumer's thread, under its locks, where an exception would end the process. */
  @SuppressWarnings("UnusedMethod") // Called through DELETER.
  private static void delete(MemorySegment struct) {
    try {
      Export export = LIVE.remove(struct.address());
      if (export != null) {
        RELEASES.execute(export.release);
      }
    } catch (Throwable e) {
      // No memory or thread was to be had, even for a log line. Leaking beats ending the process.
    }
  }
}
