package dev.gamboa.internal.backend.amd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Validate;

/** Reads the MessagePack in which a code object describes its kernels. */
final class MessagePack {
  /** The metadata nests five deep; the limit keeps a damaged file off the end of the stack. */
  private static final int MAX_DEPTH = 32;

  /** Stands for nil, which the metadata never gives a meaning. */
  private static final Object NIL = "";

  private final ByteBuffer in;

  private MessagePack(ByteBuffer bytes) {
    this.in = bytes.slice().order(ByteOrder.BIG_ENDIAN);
  }

  /**
   * Returns the first value as a {@code Map}, {@code List}, {@code String}, {@code Long}, {@code
   * Double} or {@code Boolean}.
   *
   * @throws IllegalArgumentException if it is cut short or malformed
   */
  static Object read(ByteBuffer bytes) {
    try {
      return new MessagePack(bytes).value(0);
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("it ends inside a value", e);
    }
  }

  private Object value(int depth) {
    Validate.isTrue(depth < MAX_DEPTH, "it nests too deeply");
    int tag = Byte.toUnsignedInt(in.get());
    if (tag < 0x80 || tag >= 0xE0) {
      return (long) (byte) tag;
    } else if (tag < 0x90) {
      return map(tag - 0x80, depth);
    } else if (tag < 0xA0) {
      return list(tag - 0x90, depth);
    } else if (tag < 0xC0) {
      return text(tag - 0xA0);
    }
    return switch (tag) {
      case 0xC0 -> NIL;
      case 0xC2, 0xC3 -> tag == 0xC3;
      case 0xC4, 0xC5, 0xC6 -> text(unsigned(1 << (tag - 0xC4)));
      case 0xCA -> (double) in.getFloat();
      case 0xCB -> in.getDouble();
      case 0xCC, 0xCD, 0xCE, 0xCF -> unsigned(1 << (tag - 0xCC));
      case 0xD0, 0xD1, 0xD2, 0xD3 -> signed(1 << (tag - 0xD0));
      case 0xD9, 0xDA, 0xDB -> text(unsigned(1 << (tag - 0xD9)));
      case 0xDC, 0xDD -> list(unsigned(2 << (tag - 0xDC)), depth);
      case 0xDE, 0xDF -> map(unsigned(2 << (tag - 0xDE)), depth);
      default -> throw new IllegalArgumentException("it has a value of type %#x".formatted(tag));
    };
  }

  private long unsigned(int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(in.get());
    }
    return value;
  }

  private long signed(int bytes) {
    int unused = Long.SIZE - Byte.SIZE * bytes;
    return unsigned(bytes) << unused >> unused;
  }

  private String text(long length) {
    Validate.isTrue(length <= in.remaining(), "it ends inside a string");
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private List<Object> list(long count, int depth) {
    List<Object> values = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      values.add(value(depth + 1));
    }
    return values;
  }

  private Map<Object, Object> map(long count, int depth) {
    Map<Object, Object> values = new HashMap<>();
    for (long i = 0; i < count; i++) {
      values.put(value(depth + 1), value(depth + 1));
    }
    return values;
  }
}
