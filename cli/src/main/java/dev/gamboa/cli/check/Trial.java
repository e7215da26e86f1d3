package dev.gamboa.cli.check;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.offload.Offload;
import dev.gamboa.offload.OffloadResult;
import dev.gamboa.offload.Variants;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** What one run of a case works with. It owns the stream and the memory that it hands out. */
final class Trial implements AutoCloseable {
  final Device device;
  final Kernels kernels;
  final DeviceStream stream;
  final Offload offload;

  private final MemoryMode mode;
  private final List<DeviceBuffer> buffers = new ArrayList<>();

  Trial(Device device, MemoryMode mode, Kernels kernels) {
    this.device = device;
    this.mode = mode;
    this.kernels = kernels;
    this.stream = device.newStream();
    this.offload = Offload.on(stream);
  }

  /** Returns whether mapping gives the device a copy of its own, so that the two can differ. */
  boolean mapsByCopy() {
    return mode == MemoryMode.COPY && !device.isHost();
  }

  void onlyInCopyMode(String reason) {
    appliesIf(mode == MemoryMode.COPY, reason);
  }

  void onlyOffTheHost(String reason) {
    appliesIf(!device.isHost(), reason);
  }

  void onlyIfMappedByCopy() {
    appliesIf(mapsByCopy(), "this memory maps to itself");
  }

  private static void appliesIf(boolean applies, String otherwise) {
    if (!applies) {
      throw new EarlyVerdict(Verdict.NOT_APPLICABLE, otherwise);
    }
  }

  /** Returns host memory of this mode, for mapping. */
  MemorySegment segment(int... values) {
    return segment(MemorySegment.ofArray(values));
  }

  MemorySegment segment(MemorySegment contents) {
    // Never freed, so an entry that a wrong case left behind cannot meet a later case's memory.
    return mode == MemoryMode.COPY
        ? Arena.global().allocate(contents.byteSize(), Long.BYTES).copyFrom(contents)
        : share(contents).segment();
  }

  /** Returns a buffer of this mode, for the stream's own operations. */
  DeviceBuffer buffer(int... values) {
    MemorySegment contents = MemorySegment.ofArray(values);
    if (mode != MemoryMode.COPY) {
      return share(contents);
    }
    DeviceBuffer buffer = stream.allocate(contents.byteSize());
    buffers.add(buffer);
    stream.copy(contents, buffer);
    return buffer;
  }

  private SharedBuffer share(MemorySegment contents) {
    SharedBuffer buffer =
        mode == MemoryMode.SHARED
            ? device.allocateShared(contents.byteSize())
            : device.allocateManaged(contents.byteSize());
    buffers.add(buffer);
    buffer.segment().copyFrom(contents);
    return buffer;
  }

  /** Waits for the stream and returns a buffer's bytes, in place if the host can see them. */
  MemorySegment read(DeviceBuffer buffer) {
    if (buffer instanceof SharedBuffer shared) {
      stream.synchronize();
      return shared.segment();
    }
    MemorySegment copy =
        MemorySegment.ofArray(new int[Math.toIntExact(buffer.byteSize() / Integer.BYTES)]);
    stream.copy(buffer, copy);
    return copy;
  }

  /** Sets {@code out[i] = factor * in[i] + addend} for the first {@code count} elements. */
  void affine(Object in, Object out, int factor, int addend, int count) {
    run(kernels.affine, Grid.covering(count), in, out, factor, addend, count);
  }

  /** Adds to every element of a segment, mapped {@code toFrom}. */
  void add(MemorySegment values, int addend) {
    affine(values, values, 1, addend, Math.toIntExact(values.byteSize() / Integer.BYTES));
  }

  OffloadResult run(Variants function, Grid grid, Object... arguments) {
    return ranHere(offload.run(function, grid, arguments));
  }

  /** A right answer from the host must not pass for the device's. */
  OffloadResult ranHere(OffloadResult result) {
    Expect.equal("ranOnHost()", result.ranOnHost(), device.isHost());
    return result;
  }

  @Override
  public void close() {
    stream.close();
    buffers.forEach(DeviceBuffer::close);
  }
}
