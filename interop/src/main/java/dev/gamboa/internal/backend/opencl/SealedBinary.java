package dev.gamboa.internal.backend.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A driver's program binary behind a checksum. Its format is the driver's own and cannot be checked
 * here, and PoCL, for one, ends the process on a binary that is cut short or damaged.
 */
final class SealedBinary {
  private static final byte[] MAGIC = "GAMBOACL".getBytes(UTF_8);
  private static final int HEADER_BYTES = MAGIC.length + Integer.BYTES;

  private SealedBinary() {}

  static byte[] seal(byte[] binary) {
    return ByteBuffer.allocate(HEADER_BYTES + binary.length)
        .put(MAGIC)
        .putInt(checksum(binary))
        .put(binary)
        .array();
  }

  /** Returns the driver's binary. Bytes without the header are taken to be one already. */
  static byte[] open(byte[] bytes) {
    int compared = Math.min(bytes.length, MAGIC.length);
    if (!Arrays.equals(bytes, 0, compared, MAGIC, 0, compared)) {
      return bytes;
    }
    byte[] binary = ArrayUtils.subarray(bytes, HEADER_BYTES, bytes.length);
    if (binary.length == 0 || ByteBuffer.wrap(bytes).getInt(MAGIC.length) != checksum(binary)) {
      throw new BuildException(
          ForeignRuntime.OPENCL, "The binary is truncated or damaged: its checksum is wrong");
    }
    return binary;
  }

  private static int checksum(byte[] binary) {
    CRC32C crc = new CRC32C();
    crc.update(binary);
    return (int) crc.getValue();
  }
}
