package dev.gamboa.internal.spi;

import org.apache.commons.lang3.StringUtils;

/**
 * What is known of one kernel parameter.
 *
 * @param size in bytes, or 0 if the runtime does not tell
 * @param declaration its type and name for messages, as far as they are known
 */
public record Parameter(Kind kind, int size, String declaration) {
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
    UNKNOWN
  }

  /** Describes a parameter of which only the size is known. */
  public static Parameter ofSize(int size) {
    return new Parameter(Kind.UNKNOWN, size, "of " + size + " bytes");
  }

  /** Describes a value from its OpenCL C type name, such as {@code uint} or {@code float4}. */
  public static Parameter ofOpenClValue(String type, String declaration) {
    String element = StringUtils.stripEnd(type, "0123456789");
    int size =
        switch (element) {
          case "char", "uchar", "unsigned char" -> 1;
          case "short", "ushort", "unsigned short", "half" -> 2;
          case "int", "uint", "unsigned int", "unsigned", "float" -> 4;
          case "long", "ulong", "unsigned long", "double" -> 8;
          default -> 0;
        };
    int lanes =
        switch (type.substring(element.length())) {
          case "" -> 1;
          case "2" -> 2;
          case "3", "4" -> 4;
          case "8" -> 8;
          case "16" -> 16;
          default -> 0;
        };
    if (size == 0 || lanes == 0) {
      return new Parameter(Kind.VALUE, 0, declaration);
    }
    boolean floating = element.equals("float") || element.equals("double");
    Kind kind = lanes > 1 ? Kind.STRUCT : floating ? Kind.FLOATING : Kind.INTEGER;
    return new Parameter(kind, size * lanes, declaration);
  }
}
