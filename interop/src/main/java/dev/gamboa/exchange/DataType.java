package dev.gamboa.exchange;

import org.apache.commons.lang3.Validate;

/**
 * The type of a tensor's elements: DLPack's {@code DLDataType}. A type with no constant here, such
 * as an 8-bit float, is made from its numbers.
 *
 * @param code a {@code DLDataTypeCode}
 * @param bits the width of one lane
 * @param lanes 1, or the length of a vector element
 */
public record DataType(int code, int bits, int lanes) {
  /** Java's {@code byte}. */
  public static final DataType INT8 = new DataType(0, 8, 1);

  /** Java's {@code short}. */
  public static final DataType INT16 = new DataType(0, 16, 1);

  /** Java's {@code int}. */
  public static final DataType INT32 = new DataType(0, 32, 1);

  /** Java's {@code long}. */
  public static final DataType INT64 = new DataType(0, 64, 1);

  /** An unsigned 8-bit integer. */
  public static final DataType UINT8 = new DataType(1, 8, 1);

  /** An unsigned 16-bit integer. */
  public static final DataType UINT16 = new DataType(1, 16, 1);

  /** An unsigned 32-bit integer. */
  public static final DataType UINT32 = new DataType(1, 32, 1);

  /** An unsigned 64-bit integer. */
  public static final DataType UINT64 = new DataType(1, 64, 1);

  /** An IEEE half-precision number. */
  public static final DataType FLOAT16 = new DataType(2, 16, 1);

  /** Java's {@code float}. */
  public static final DataType FLOAT32 = new DataType(2, 32, 1);

  /** Java's {@code double}. */
  public static final DataType FLOAT64 = new DataType(2, 64, 1);

  /** The upper half of a {@code float}. */
  public static final DataType BFLOAT16 = new DataType(4, 16, 1);

  /** Two {@code float}s, the real part first. */
  public static final DataType COMPLEX64 = new DataType(5, 64, 1);

  /** Two {@code double}s, the real part first. */
  public static final DataType COMPLEX128 = new DataType(5, 128, 1);

  /** A truth value in one byte. */
  public static final DataType BOOL = new DataType(6, 8, 1);

  /**
   * Creates a type.
   *
   * @throws IllegalArgumentException if a number does not fit its field of {@code DLDataType}, or
   *     if an element is not a whole number of bytes
   */
  public DataType {
    Validate.inclusiveBetween(0, 0xff, code, "A type code runs from 0 to 255, not " + code);
    Validate.inclusiveBetween(1, 0xff, bits, "A lane has 1 to 255 bits, not " + bits);
    Validate.inclusiveBetween(1, 0xffff, lanes, "An element has 1 to 65535 lanes, not " + lanes);
    int width = bits * lanes;
    Validate.isTrue(
        width % Byte.SIZE == 0, "An element of %d bits has no address of its own", width);
  }

  /** Returns the size of one element. */
  public int byteSize() {
    return bits * lanes / Byte.SIZE;
  }
}
