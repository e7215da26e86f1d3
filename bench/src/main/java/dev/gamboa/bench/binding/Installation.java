package dev.gamboa.bench.binding;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that the build leaves beside the jar. */
public final class Installation {
  private Installation() {}

  /** Returns a file built from C. */
  public static Path nativeFile(String name) {
    Path file = folder().resolve("native").resolve(name);
    if (!Files.isRegularFile(file)) {
      throw new IllegalStateException(file + " is missing; the native folder goes with the jar");
    }
    return file;
  }

  /** Returns the jars of a driver's peers, or none if their folder was left out. */
  public static List<Path> peerJars(Driver driver) {
    Path peers = folder().resolve("peers").resolve(driver.id());
    if (!Files.isDirectory(peers)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(peers)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path folder() {
    return classes().resolve("..").normalize();
  }

  /** Returns this module's jar, or its folder of classes. */
  public static Path classes() {
    try {
      return Path.of(
          Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("The benchmarks must run from a jar or a folder", e);
    }
  }
}
