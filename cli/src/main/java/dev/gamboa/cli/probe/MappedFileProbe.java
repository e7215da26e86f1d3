package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.SharedBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A read-only mapped file, registered and then read by a kernel and by a copy. */
final class MappedFileProbe {
  /** Just under a page, so that the kernel reads from every page. */
  private static final int STRIDE = 4093;

  private static final int SAMPLES = 4096;

  /** The last sample is the last byte, in a page that the file only partly fills. */
  private static final int SIZE = (SAMPLES - 1) * STRIDE + 1;

  private MappedFileProbe() {}

  static void run(Device device) throws IOException {
    byte[] contents = Bytes.random(SIZE, 1);
    Path path = Files.createTempFile("gamboa-probe", null);
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(Files.write(path, contents))) {
      Findings.print("File system", Files.getFileStore(path).type());
      read(device, file.map(FileChannel.MapMode.READ_ONLY, 0, SIZE, arena), contents);
    } finally {
      Files.delete(path);
    }
  }

  private static void read(Device device, MemorySegment mapping, byte[] contents)
      throws IOException {
    byte[] expected = new byte[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      expected[i] = contents[i * STRIDE];
    }
    try (DeviceStream stream = device.newStream();
        Program program = Kernels.compile(device);
        DeviceBuffer samples = stream.allocate(SAMPLES);
        SharedBuffer file = device.register(mapping)) {
      Findings.print("Zero-copy", file.isZeroCopy() ? "yes" : "no");
      WrongResult.unless(file.isReadOnly(), "the buffer is not read-only");
      stream.launch(
          program.kernel("gather"), Grid.covering(SAMPLES), file, samples, STRIDE, SAMPLES);
      Bytes.expect("a kernel's reading of the file", stream, samples, 0, expected);
      try (DeviceBuffer copy = stream.allocate(SIZE)) {
        stream.copy(file, copy);
        Bytes.expect("a copy from the file", stream, copy, 0, contents);
      }
    }
  }
}
