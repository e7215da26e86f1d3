package dev.gamboa.exchange;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.internal.runtime.Core;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.commons.lang3.Validate;

/** Turns tensors into DLPack's structs, and back. */
final class TensorExchange {
  /** By the struct's address, so that the deleter reads no memory that may be gone. */
  private static final Loans LOANS = new Loans();

  /** Linked at the first export, since a stub keeps this copy of the library loaded for good. */
  private static final class Deleter {
    static final MemorySegment STUB = Callbacks.of(struct -> LOANS.end(struct.address()));
  }

  private TensorExchange() {}

  static MemorySegment lend(ManagedTensor.Form form, Tensor tensor, Runnable release) {
    DeviceBuffer buffer = tensor.buffer();
    long start = DlDevice.dataOf(buffer);
    DlDevice device = DlDevice.holding(buffer);
    // Some consumers ignore byte_offset, so it is used only where data is not an address.
    long byteOffset = device.type() == DlDevice.OPENCL ? tensor.byteOffset() : 0;
    long data = start + tensor.byteOffset() - byteOffset;
    ManagedTensor struct =
        ManagedTensor.describing(form, tensor, device, data, byteOffset, Deleter.STUB);
    // The struct names no stream or event that could do the waiting.
    Core.awaitWorkOn(buffer);
    LOANS.begin(struct.address(), struct, List.of(buffer), release);
    return MemorySegment.ofAddress(struct.address());
  }

  static Tensor take(DeviceStream stream, ManagedTensor struct) {
    struct.checkVersion();
    var memory = new ForeignMemory(stream, struct.device(), "tensor");
    Geometry geometry = struct.geometry();
    Validate.isTrue(
        struct.data() != 0 || geometry.byteSize == 0, "The tensor has elements and NULL data");
    long start = geometry.byteSize == 0 ? 0 : struct.byteOffset() - geometry.origin;
    DeviceBuffer buffer = memory.take(struct.data(), start, geometry.byteSize, struct.isReadOnly());
    return new Tensor(buffer, geometry, () -> memory.giveBack(struct::delete));
  }
}
