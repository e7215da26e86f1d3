package dev.gamboa.bench.report;

import dev.gamboa.bench.binding.Driver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceType;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the figures were taken on. The components' names are those in JSON.
 *
 * @param substituteLibrary the library that a setting put in place of the installed driver
 */
public record Machine(
    int deviceNumber,
    String device,
    String platform,
    String runtime,
    String driverVersion,
    boolean gpu,
    @Nullable String substituteLibrary,
    int processors,
    String system,
    String java) {

  public static Machine of(Device device) {
    Driver driver = Driver.of(device).orElse(null);
    String runtime =
        device.isHost()
            ? "host"
            : (driver == null ? device.runtimes().getFirst() : driver.runtime()).ompName();
    String substitute = substituteFor(driver == null ? runtime : driver.id());
    return new Machine(
        device.number(),
        device.name(),
        device.info().platform().name(),
        runtime,
        device.info().driverVersion(),
        // A substitute may be a test driver, whatever it says it is.
        device.info().type() == DeviceType.GPU && substitute == null,
        substitute,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name") + " " + System.getProperty("os.arch"),
        System.getProperty("java.vendor") + " " + Runtime.version());
  }

  private static @Nullable String substituteFor(String library) {
    return Stream.of(
            System.getProperty("gamboa." + library + ".library"),
            System.getenv("GAMBOA_" + library.toUpperCase(Locale.ROOT) + "_LIBRARY"))
        .filter(setting -> setting != null && !setting.isBlank())
        .findFirst()
        .orElse(null);
  }

  boolean isPocl() {
    return platform.equals(Driver.POCL_PLATFORM);
  }

  /** Newer PoCL calls the same device {@code cpu-minimal}. */
  boolean isPoclBasic() {
    return isPocl() && (device.startsWith("basic") || device.startsWith("cpu-minimal"));
  }

  boolean isNvidiaGpu() {
    return gpu && runtime.equals(Driver.CUDA.runtime().ompName());
  }

  public String describe() {
    String text =
        "%s (%s, driver %s); %d processors, %s, %s"
            .formatted(device, runtime, driverVersion, processors, system, java);
    if (gpu) {
      return text;
    }
    return text
        + (substituteLibrary == null ? "; not a GPU" : "; on a substitute library")
        + ": no GPU figures";
  }
}
