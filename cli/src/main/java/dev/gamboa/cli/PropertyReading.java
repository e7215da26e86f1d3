package dev.gamboa.cli;

import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.Property;
import dev.gamboa.interop.ReturnCode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One row of an interop table, which outlives the interop object.
 *
 * @param value a {@code Long}, text, or a pointer in hexadecimal; null if the getter failed
 */
record PropertyReading(
    Property property, String typeDescription, ReturnCode returnCode, @Nullable Object value) {

  static List<PropertyReading> readAll(Interop interop) {
    return Arrays.stream(Property.values()).map(property -> read(interop, property)).toList();
  }

  private static PropertyReading read(Interop interop, Property property) {
    String type = interop.typeDescription(property);
    try {
      return new PropertyReading(property, type, ReturnCode.SUCCESS, valueOf(interop, property));
    } catch (InteropException e) {
      return new PropertyReading(property, type, e.returnCode(), null);
    }
  }

  /** A property's type depends on the runtime, and the wrong getter names the right one. */
  private static Object valueOf(Interop interop, Property property) {
    try {
      return interop.getInt(property);
    } catch (InteropException e) {
      return switch (e.returnCode()) {
        case TYPE_PTR -> "0x" + Long.toHexString(interop.getPtr(property).address());
        case TYPE_STR -> interop.getStr(property);
        default -> throw e;
      };
    }
  }

  /** Returns the code as {@code omp.h} names it, less the {@code omp_irc_}. */
  String returnCodeName() {
    return returnCode.name().toLowerCase(Locale.ROOT);
  }

  void print(Fields fields) {
    Object shown = value == null ? "(" + returnCodeName() + ")" : value;
    fields.print(property.ompName(), String.format("%-18s %s", typeDescription, shown));
  }
}
