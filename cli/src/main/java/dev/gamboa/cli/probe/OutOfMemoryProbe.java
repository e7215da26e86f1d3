package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceOutOfMemoryException;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.MemoryStats;
import dev.gamboa.device.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Fills the card with plain allocations until the driver refuses, and goes on working. */
record OutOfMemoryProbe(DeviceStream stream, Kernel increment) {
  private static final int PARTS = 16;

  static void run(Device device) throws IOException {
    NotApplicable.when(
        device.info().type() == DeviceType.CPU || device.info().hasUnifiedMemory(),
        "its memory is the host's");
    NotApplicable.when(
        device.runtimes().contains(ForeignRuntime.OPENCL),
        "an OpenCL driver may keep buffers in the host's memory");
    try (DeviceStream stream = device.newStream();
        Program program = Kernels.compile(device)) {
      OutOfMemoryProbe probe = new OutOfMemoryProbe(stream, program.kernel("increment"));
      // A first launch or copy takes memory of its own, which a full card may rightly refuse.
      probe.allocateAndUse(Bytes.MIB, "a first allocation");
      long held = probe.exhaust(device.info().memoryBytes() / PARTS);

      // No cached block is this large, so the pool has to give the cache back first.
      long most = held / 4 * 3;
      Duration time = Findings.timed(() -> probe.allocateAndUse(most, "the recovery"));
      Findings.print("Then one buffer", Findings.mebibytes(most) + " in " + Findings.millis(time));
    }
    device.trim();
    MemoryStats left = device.memoryStats();
    WrongResult.unless(left.liveBytes() + left.cachedBytes() == 0, "trim() left " + left);
  }

  /** Returns how much the card took. */
  private long exhaust(long part) {
    List<DeviceBuffer> buffers = new ArrayList<>();
    try {
      boolean refused = allocateUntilRefused(part, buffers);
      WrongResult.unless(refused, "the driver gave more memory than the card has");
      WrongResult.unless(buffers.size() > 1, "the card was nearly full before the probe began");
      for (int i = 0; i < buffers.size(); i++) {
        mark(buffers.get(i), (byte) i);
      }
      for (int i = 0; i < buffers.size(); i++) {
        expectMark("work on a full card", buffers.get(i), (byte) i);
      }
      return buffers.size() * part;
    } finally {
      buffers.forEach(DeviceBuffer::close);
    }
  }

  /** Stops just past the card's size, in case the driver goes on into the host's memory. */
  private boolean allocateUntilRefused(long part, List<DeviceBuffer> buffers) {
    try {
      while (buffers.size() <= PARTS) {
        buffers.add(stream.allocate(part));
      }
      return false;
    } catch (DeviceOutOfMemoryException e) {
      Findings.print(
          "Refused after " + Findings.mebibytes(buffers.size() * part),
          String.valueOf(e.getMessage()));
      return true;
    }
  }

  private void allocateAndUse(long size, String what) {
    try (DeviceBuffer buffer = stream.allocate(size)) {
      mark(buffer, (byte) 100);
      expectMark(what, buffer, (byte) 100);
    }
  }

  private void mark(DeviceBuffer buffer, byte mark) {
    long last = buffer.byteSize() - 1;
    stream.fill(buffer.slice(last, 1), (byte) (mark - 1));
    stream.launch(increment, Kernels.ONE_ITEM, buffer, last, 1);
  }

  private void expectMark(String what, DeviceBuffer buffer, byte mark) {
    Bytes.expect(what, stream, buffer, buffer.byteSize() - 1, new byte[] {mark});
  }
}
