package dev.gamboa.internal.spi;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one kernel parameter.
 *
 * @param size in bytes, or 0 if the runtime does not tell
 * @param declaration its type and name for messages, as far as they are known
 * @param element the Java primitive that it is made of or points to; {@code void.class} if there is
 *     none, as for a struct; null if that is not known. For a vector of 8- or 16-bit lanes it is
 *     the primitive's array, since programs pack those into wider integers, as pixels are.
 * @param name empty if it is not known
 */
public record Parameter(
    Kind kind, int size, String declaration, @Nullable Class<?> element, String name) {
  /** From the most to the least that a runtime can tell. */
  public enum Kind {
    WRITABLE_POINTER,
    CONST_POINTER,
    INTEGER,
    FLOATING,
    /** A struct or vector passed by value. */
    STRUCT,
    /** An OpenCL {@code __local} pointer, which takes the grid's shared memory and no argument. */
    LOCAL,
    /** An image, sampler or pipe. */
    UNSUPPORTED,
    /** A pointer that may or may not be to const. */
    POINTER,
    /** Anything but a pointer, such as a typedef. */
    VALUE,
    /** A pointer or a 64-bit integer. */
    WORD,
    UNKNOWN;

    public boolean isPointer() {
      return this == WRITABLE_POINTER || this == CONST_POINTER || this == POINTER;
    }
  }

  /** A scalar's name in OpenCL C, CUDA or HIP, and then the lanes of its vector. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(?:(?:un)?signed |u|atomic_u?)?(?:(?<bytes>char|bool|int8_t)|(?<shorts>short(?: int)?|int16_t)"
              + "|(?<ints>int|(?:un)?signed|int32_t)|(?<longs>long(?: ?long)?(?: int)?|int64_t)"
              + "|(?<floats>float)|(?<doubles>double)"
              + "|(?<halves>(?:__|gamboa_)?half|(?:__)?(?:nv|hip)_(?:half|bfloat16)|_Float16|__bf16|__fp16))"
              + "(?<lanes>[12348]|16)?");

  public Parameter(Kind kind, int size, String declaration) {
    this(kind, size, declaration, null, "");
  }

  /** Describes a parameter of which only the size is known. */
  public static Parameter ofSize(int size) {
    return new Parameter(Kind.UNKNOWN, size, "of " + size + " bytes");
  }

  /**
   * Describes a value of a type such as {@code uint} or {@code float4}, or returns null if the
   * languages have no such type. A vector has the size that it has in OpenCL C.
   */
  public static @Nullable Parameter ofBuiltIn(String type) {
    Matcher name = BUILT_IN.matcher(type);
    if (!name.matches()) {
      return null;
    }
    boolean half = name.group("halves") != null;
    boolean floating = name.group("floats") != null || name.group("doubles") != null;
    int size;
    if (name.group("bytes") != null) {
      size = 1;
    } else if (half || name.group("shorts") != null) {
      size = 2;
    } else {
      size = name.group("ints") != null || name.group("floats") != null ? 4 : 8;
    }
    String lanes = name.group("lanes");
    Class<?> element = primitive(floating, size);
    // A half is a number to some compilers and a struct to others.
    Kind scalar = half ? Kind.VALUE : floating ? Kind.FLOATING : Kind.INTEGER;
    return new Parameter(
        lanes == null ? scalar : Kind.STRUCT,
        lanes == null ? size : size * (lanes.equals("3") ? 4 : Integer.parseInt(lanes)),
        type,
        lanes != null && size <= Short.BYTES ? element.arrayType() : element,
        "");
  }

  /** Returns the Java primitive that holds such a number, or {@code void.class}. */
  public static Class<?> primitive(boolean floating, int size) {
    return switch (size) {
      case 1 -> byte.class;
      case 2 -> short.class;
      case 4 -> floating ? float.class : int.class;
      case 8 -> floating ? double.class : long.class;
      default -> void.class;
    };
  }

  public Parameter declaredAs(String declaration, String name) {
    return new Parameter(kind, size, declaration, element, name);
  }

  public boolean takesPointer() {
    return (kind.isPointer() || kind == Kind.WORD || kind == Kind.UNKNOWN) && fits(Long.BYTES);
  }

  /** Returns whether this, a pointer, may point to numbers that Java holds in a primitive. */
  public boolean mayPointTo(Class<?> primitive) {
    return element == primitive
        || element == null
        || element == void.class
        || (element.isArray() && primitive != float.class && primitive != double.class);
  }

  /** Returns the primitive that it is made of or points to, for messages. */
  public @Nullable Class<?> lane() {
    return element != null && element.isArray() ? element.componentType() : element;
  }

  public boolean takesNumber(Kind number, int bytes) {
    return fits(bytes)
        && (takesValue(number)
            || (kind == Kind.WORD && number == Kind.INTEGER)
            // CUDA's halves are structs.
            || (kind == Kind.STRUCT
                && size == Short.BYTES
                && (element == null || element == short.class)));
  }

  public boolean takesValue(Kind value) {
    return kind == value || kind == Kind.VALUE || kind == Kind.UNKNOWN;
  }

  public boolean fits(long bytes) {
    return size == bytes || size == 0;
  }
}
