package dev.gamboa.cli.check;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** All that a check found, and what it ran on. */
record Matrix(
    String gamboaVersion,
    String javaVersion,
    String system,
    List<Case> cases,
    List<DeviceResults> devices) {

  static Matrix onThisMachine(List<Case> cases, List<DeviceResults> devices) {
    return new Matrix(
        requireNonNullElse(Matrix.class.getPackage().getImplementationVersion(), "(not packaged)"),
        Runtime.version().toString(),
        Stream.of("os.name", "os.version", "os.arch")
            .map(System::getProperty)
            .collect(joining(" ")),
        cases,
        devices);
  }

  boolean passed() {
    return devices.stream().allMatch(DeviceResults::passed);
  }
}
