package dev.gamboa.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Test data, and the kernels that the suite shares. */
public final class Data {
  public static final Source KERNELS = Source.portable(resource("kernels.cl"));

  private Data() {}

  public static String resource(String name) {
    try (InputStream in = Data.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new SplittableRandom(count).nextBytes(bytes);
    return bytes;
  }

  public static byte[] repeated(int count, int value) {
    byte[] bytes = new byte[count];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }

  public static DeviceBuffer upload(DeviceStream stream, byte[] bytes) {
    return upload(stream, MemorySegment.ofArray(bytes));
  }

  public static DeviceBuffer upload(DeviceStream stream, int... values) {
    return upload(stream, MemorySegment.ofArray(values));
  }

  public static DeviceBuffer upload(DeviceStream stream, MemorySegment contents) {
    DeviceBuffer buffer = stream.allocate(contents.byteSize());
    stream.copy(contents, buffer);
    return buffer;
  }

  public static MemorySegment download(DeviceStream stream, DeviceBuffer buffer) {
    MemorySegment contents = Arena.ofAuto().allocate(buffer.byteSize(), Long.BYTES);
    stream.copy(buffer, contents);
    return contents;
  }

  public static byte[] bytes(DeviceStream stream, DeviceBuffer buffer) {
    return download(stream, buffer).toArray(JAVA_BYTE);
  }

  public static int[] ints(DeviceStream stream, DeviceBuffer buffer) {
    return download(stream, buffer).toArray(JAVA_INT);
  }

  /** Compares large arrays without printing them. */
  public static void assertSame(byte[] actual, byte[] expected) {
    assertThat(Arrays.mismatch(actual, expected)).as("index of the first difference").isEqualTo(-1);
  }
}
