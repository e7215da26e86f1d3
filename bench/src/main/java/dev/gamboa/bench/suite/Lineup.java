package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bench.binding.Installation;
import dev.gamboa.device.Device;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Who takes part in a row, and the jars that the peers among them need. */
public record Lineup(List<Contender> contenders, List<Path> peerJars) {
  /**
   * Takes Gamboa, what it is always set beside, and those of the other bindings that are wanted.
   */
  public static Lineup of(Row row, Device device, Predicate<Contender> wanted) {
    Operation operation = row.operation();
    if (operation == Operation.WAIT_VIRTUAL) {
      return new Lineup(List.of(Contender.GAMBOA, Contender.PLATFORM_THREAD), List.of());
    }
    if (operation == Operation.INTEROP_RUN) {
      return new Lineup(List.of(Contender.GAMBOA, Contender.BINDINGS), List.of());
    }
    if (operation.matches("typed")) {
      return new Lineup(List.of(Contender.GAMBOA, Contender.UNTYPED), List.of());
    }
    Optional<Driver> driver = row.isCallOverhead() ? Optional.of(Driver.CUDA) : Driver.of(device);
    if (driver.isEmpty() || operation.isGamboasAlone()) {
      return new Lineup(List.of(Contender.GAMBOA), List.of());
    }
    if (operation.isBesideCAlone()) {
      return new Lineup(List.of(Contender.GAMBOA, Contender.C), List.of());
    }
    List<Contender> contenders = new ArrayList<>(List.of(Contender.GAMBOA, Contender.C));
    if (operation.hasJmhBenchmark() && wanted.test(Contender.BINDINGS)) {
      contenders.add(Contender.BINDINGS);
    }
    List<Contender> peers = driver.get().peers().stream().filter(wanted).toList();
    List<Path> jars = peers.isEmpty() ? List.of() : Installation.peerJars(driver.get());
    if (!jars.isEmpty()) {
      contenders.addAll(peers);
    }
    return new Lineup(contenders, jars);
  }

  /** Returns the start of the command for a JVM that is timed, with this one's Gamboa settings. */
  public static List<String> java() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    // LWJGL and JavaCPP use Unsafe.
    command.add("--sun-misc-unsafe-memory-access=allow");
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("gamboa.")) {
        command.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    return command;
  }
}
