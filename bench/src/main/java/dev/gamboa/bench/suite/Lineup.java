package dev.gamboa.bench.suite;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.binding.Driver;
import dev.gamboa.bench.binding.Installation;
import dev.gamboa.device.Device;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Who takes part in a row, and the jars that the peers among them need. */
public record Lineup(List<Contender> contenders, List<Path> peerJars) {
  /** The options of every JVM that is timed. LWJGL, JMH and JavaCPP use {@code Unsafe}. */
  public static final List<String> JVM_OPTIONS =
      List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");

  public static Lineup of(Row row, Device device, boolean withPeers) {
    Optional<Driver> driver = row.isCallOverhead() ? Optional.of(Driver.CUDA) : Driver.of(device);
    if (driver.isEmpty() || row.operation().isGamboasAlone()) {
      return new Lineup(List.of(Contender.GAMBOA), List.of());
    }
    List<Contender> contenders = new ArrayList<>(List.of(Contender.GAMBOA, Contender.C));
    List<Path> jars = withPeers ? Installation.peerJars(driver.get()) : List.of();
    if (!jars.isEmpty()) {
      contenders.addAll(driver.get().peers());
    }
    return new Lineup(contenders, jars);
  }

  /** Returns the peers' jars, then this JVM's class path. */
  public String classPath() {
    List<String> entries = new ArrayList<>(peerJars.stream().map(Path::toString).toList());
    entries.add(System.getProperty("java.class.path"));
    return String.join(File.pathSeparator, entries);
  }
}
