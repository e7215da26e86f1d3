package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import java.io.IOException;
import java.util.List;

/**
 * A buffer that reaches past a boundary at which offsets and sizes could wrap round.
 *
 * @param boundary 4 GiB, except in tests
 */
record HugeBufferProbe(DeviceStream stream, DeviceBuffer buffer, long boundary) {
  private static final int BEYOND = Bytes.MIB;
  private static final int WINDOW = 4096;

  static void run(Device device, long boundary) throws IOException {
    long size = boundary + BEYOND;
    DeviceInfo info = device.info();
    NotApplicable.when(
        size > info.maxAllocationBytes() || size > info.memoryBytes() / 2,
        "the device has no room for " + Findings.mebibytes(size));
    try (DeviceStream stream = device.newStream();
        Program program = Kernels.compile(device);
        DeviceBuffer buffer = stream.allocate(size)) {
      Findings.print("Buffer", Findings.mebibytes(size));
      HugeBufferProbe probe = new HugeBufferProbe(stream, buffer, boundary);
      probe.atHighOffsets(program.kernel("increment"));
      Findings.print("Fill, copies and kernel at high offsets", "right");
      // Until now few pages were touched, which matters if they are the host's.
      if (info.hasUnifiedMemory() || size > info.memoryBytes() / 3) {
        Findings.print("Fill and copy of the whole", "not tried; too little memory of its own");
      } else {
        probe.asAWhole();
        Findings.print("Fill and copy of the whole", "right");
      }
    }
  }

  private void atHighOffsets(Kernel increment) {
    // An offset that wraps round lands here, where a download that wraps too would find it.
    byte[] start = Bytes.random(BEYOND, 1);
    Bytes.write(stream, buffer, 0, start);

    long across = boundary - WINDOW / 2;
    stream.fill(buffer.slice(across, WINDOW), (byte) 7);
    expect("a fill", across, Bytes.repeated(WINDOW, (byte) 7));
    stream.launch(increment, Grid.covering(WINDOW), buffer, across, WINDOW);
    expect("a kernel", across, Bytes.repeated(WINDOW, (byte) 8));

    long aligned = boundary + BEYOND / 2;
    DeviceBuffer slice = buffer.slice(aligned, WINDOW);
    stream.fill(slice, (byte) 9);
    stream.launch(increment, Grid.covering(WINDOW), slice, 0L, WINDOW);
    expect("a kernel on a slice", aligned, Bytes.repeated(WINDOW, (byte) 10));

    byte[] bytes = Bytes.random(WINDOW, 2);
    long odd = boundary + WINDOW + 3;
    Bytes.write(stream, buffer, odd, bytes);
    expect("an upload", odd, bytes);
    for (long target : List.of(boundary / 2 + 1, buffer.byteSize() - WINDOW)) {
      stream.copy(buffer.slice(odd, WINDOW), buffer.slice(target, WINDOW));
      expect("a copy within the buffer", target, bytes);
    }
    expect("work at high offsets", 0, start);
  }

  private void asAWhole() {
    List<Long> windows =
        List.of(0L, boundary / 2, boundary - WINDOW / 2, buffer.byteSize() - WINDOW);
    stream.fill(buffer, (byte) 11);
    windows.forEach(at -> expect("a fill of the whole", at, Bytes.repeated(WINDOW, (byte) 11)));

    try (DeviceBuffer copy = stream.allocate(buffer.byteSize())) {
      windows.forEach(at -> Bytes.write(stream, buffer, at, Bytes.random(WINDOW, at)));
      stream.copy(buffer, copy);
      windows.forEach(
          at -> Bytes.expect("a copy of the whole", stream, copy, at, Bytes.random(WINDOW, at)));
    }
  }

  private void expect(String what, long offset, byte[] expected) {
    Bytes.expect(what, stream, buffer, offset, expected);
  }
}
