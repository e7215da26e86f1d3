package dev.gamboa.examples.blas;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import org.apache.commons.lang3.Validate;

/** What a wrapper owes its buffers before it hands them to native code. */
final class Operands {
  private Operands() {}

  /** Checks the sizes, which a raw handle does not carry, and declares the work to come. */
  static void lend(
      DeviceStream stream, int m, int n, int k, DeviceBuffer a, DeviceBuffer b, DeviceBuffer c) {
    Validate.isTrue(!c.isReadOnly(), "The product's buffer is read-only");
    lend(stream, a, m, k);
    lend(stream, b, k, n);
    lend(stream, c, m, n);
  }

  private static void lend(DeviceStream stream, DeviceBuffer matrix, int rows, int columns) {
    Validate.isTrue(
        rows > 0 && columns > 0 && (long) rows * columns <= matrix.byteSize() / Float.BYTES,
        "A %s cannot hold %d by %d floats",
        matrix,
        rows,
        columns);
    matrix.usedOn(stream);
  }
}
