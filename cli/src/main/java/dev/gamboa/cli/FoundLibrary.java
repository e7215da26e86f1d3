package dev.gamboa.cli;

import dev.gamboa.blas.Blas;
import dev.gamboa.device.RuntimeReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The outcome of looking for one native library. */
record FoundLibrary(String name, Optional<String> location, Optional<String> problem) {
  /** Returns a runtime's own libraries, and then the BLAS that its devices would use. */
  static List<FoundLibrary> of(RuntimeReport runtime) {
    Stream<FoundLibrary> own =
        runtime.libraries().stream()
            .map(found -> new FoundLibrary(found.name(), found.location(), found.problem()));
    Stream<FoundLibrary> blas =
        runtime.devices().stream()
            .filter(device -> device.runtimes().getFirst() == runtime.runtime())
            .flatMap(device -> Blas.libraryFor(device).stream())
            .distinct()
            .map(l -> new FoundLibrary(l.name(), l.file().map(Path::toString), l.failure()));
    return Stream.concat(own, blas).toList();
  }
}
