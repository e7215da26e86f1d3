package dev.gamboa.examples.openmp;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.examples.CLibrary;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Borrows each kind of object from {@code openmp_objects.c}, and prints where the readings differ.
 */
final class CompareWithLibgomp {
  private CompareWithLibgomp() {}

  public static void main(String[] args) {
    var objects = new CLibrary(SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global()));
    for (Device device : Devices.all()) {
      for (ForeignRuntime runtime : device.runtimes()) {
        for (InteropType type : InteropType.values()) {
          MemorySegment object =
              objects.callPointer(
                  "make", device.number(), runtime.id(), type == InteropType.TARGETSYNC ? 1 : 0);
          try (Interop io = Interop.fromOpenMp(objects.symbols(), object)) {
            System.out.printf(
                "%d %s %s: %s%n",
                io.deviceNum(),
                io.foreignRuntime(),
                type,
                differences(Readings.ofLibgomp(objects, object), Readings.ofOurs(io)));
          }
          objects.callPointer("destroy", object);
        }
      }
    }
  }

  private static List<String> differences(Map<String, String> theirs, Map<String, String> ours) {
    return theirs.keySet().stream()
        .filter(key -> !theirs.get(key).equals(ours.get(key)))
        .map(
            key ->
                "%s is %s, not %s"
                    .formatted(
                        key, ours.get(key), theirs.get(key).replaceAll("^\\d{6,}$", "an address")))
        .toList();
  }
}
