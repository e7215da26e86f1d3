package dev.gamboa.examples.openmp;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.examples.CLibrary;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropException;
import dev.gamboa.interop.Property;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Every property of an object through every getter, as text that is alike for libgomp and us. */
final class Readings {
  private Readings() {}

  static Map<String, String> ofOurs(Interop io) {
    Map<String, String> readings = new LinkedHashMap<>();
    for (int id : allIds()) {
      readings.put("int " + id, attempt(() -> io.getInt(Property.of(id))));
      readings.put("ptr " + id, attempt(() -> io.getPtr(Property.of(id)).address()));
      readings.put("str " + id, attempt(() -> io.getStr(Property.of(id))));
      readings.put("name " + id, orNull(() -> Property.of(id).ompName()));
      readings.put("type " + id, orNull(() -> io.typeDescription(Property.of(id))));
    }
    return readings;
  }

  private static String attempt(Supplier<Object> getter) {
    try {
      return getter.get().toString();
    } catch (InteropException e) {
      return "code " + e.returnCode().id();
    }
  }

  /** The routines with no return code give NULL where we throw. */
  private static String orNull(Supplier<Object> getter) {
    String reading = attempt(getter);
    return reading.startsWith("code ") ? "NULL" : reading;
  }

  static Map<String, String> ofLibgomp(CLibrary libgomp, MemorySegment object) {
    Map<String, String> readings = new LinkedHashMap<>();
    MemorySegment code = Arena.ofAuto().allocate(JAVA_INT);
    for (int id : allIds()) {
      for (String getter : List.of("int", "ptr", "str")) {
        MemorySegment value = libgomp.callPointer("omp_get_interop_" + getter, object, id, code);
        int returned = code.get(JAVA_INT, 0);
        readings.put(
            getter + " " + id,
            returned != 0
                ? "code " + returned
                : getter.equals("str") ? text(value) : Long.toString(value.address()));
      }
      readings.put("name " + id, text(libgomp.callPointer("omp_get_interop_name", object, id)));
      readings.put(
          "type " + id, text(libgomp.callPointer("omp_get_interop_type_desc", object, id)));
    }
    return readings;
  }

  /** Every property, and ids on both sides of them. */
  private static int[] allIds() {
    return IntStream.rangeClosed(-11, 1).toArray();
  }

  private static String text(MemorySegment pointer) {
    return pointer.address() == 0 ? "NULL" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }
}
