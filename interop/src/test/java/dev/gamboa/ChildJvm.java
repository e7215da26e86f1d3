package dev.gamboa;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a test class's {@code main} in a JVM of its own, with this one's class path. */
public final class ChildJvm {
  public record Outcome(int exitCode, String output) {}

  private ChildJvm() {}

  /** The child has no Gamboa or OpenMP setting but those in {@code environment}. */
  public static Outcome run(Class<?> main, Map<String, String> environment, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile("gamboa-child", ".log");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.matches("(GAMBOA|OMP)_.*|POCL_SIGFPE_HANDLER"));
      builder.environment().put("GAMBOA_CACHE", "off");
      builder.environment().putAll(environment);
      Process child = builder.start();
      if (!child.waitFor(3, TimeUnit.MINUTES)) {
        child.destroyForcibly();
        throw new AssertionError("The child hung: " + Files.readString(log));
      }
      return new Outcome(child.exitValue(), Files.readString(log));
    } finally {
      Files.delete(log);
    }
  }

  /** Returns the settings that give a child the test drivers, with only CUDA's turned on. */
  public static Map<String, String> onCudaTestDriver(String... moreNamesAndValues) {
    Map<String, String> environment = new HashMap<>();
    environment.put("GAMBOA_RUNTIMES", "cuda");
    for (String library : List.of("cuda", "nvrtc", "hip", "hiprtc", "hsa")) {
      environment.put(
          "GAMBOA_" + library.toUpperCase(Locale.ROOT) + "_LIBRARY",
          System.getProperty("gamboa." + library + ".library", ""));
    }
    for (int i = 0; i < moreNamesAndValues.length; i += 2) {
      environment.put(moreNamesAndValues[i], moreNamesAndValues[i + 1]);
    }
    return environment;
  }

  /** Returns the first device that offers a runtime. */
  public static Device deviceWith(ForeignRuntime runtime) {
    return Devices.all().stream()
        .filter(device -> device.runtimes().contains(runtime))
        .findFirst()
        .orElseThrow();
  }
}
