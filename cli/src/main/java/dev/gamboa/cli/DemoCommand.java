package dev.gamboa.cli;

import static java.util.stream.Collectors.joining;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Maps a file, shares it with a device, counts its bytes there, and checks the answer. */
@Command(
    name = "demo",
    description = "Computes a file's byte histogram on a device, zero-copy, and checks it.")
final class DemoCommand implements Callable<Integer> {
  /**
   * Bounds how much of the file a driver pins at once, and keeps the kernel's counts in 32 bits.
   */
  static final long MAX_WINDOW_BYTES = 256L << 20;

  private static final int COMMONEST_SHOWN = 4;

  private final PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
  private final PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
  private final Fields fields = new Fields(out, 0, 18);

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to count. Default: the JDK's lib/modules.")
  String fileName = Path.of(System.getProperty("java.home"), "lib", "modules").toString();

  @Option(
      names = "--device",
      paramLabel = "N",
      description = "The device's number in gamboa info. Default: OMP_DEFAULT_DEVICE, or 0.")
  @Nullable Integer deviceNumber;

  @Option(names = "--counts", description = "Print the count of each of the 256 values.")
  boolean printCounts;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    try (InputFile file = InputFile.open(fileName)) {
      Device device = chooseDevice();
      fields.print("File", file.name());
      fields.print("Size", Units.bytes(file.size()));

      Histogram counted = device.isHost() ? countOnHost(file) : countOnDevice(file, device);
      Histogram expected = file.countByReading(new Progress(err, "Checking", file.size()));
      printHistogram(counted);
      return report(out, device, counted, expected);
    }
  }

  private Device chooseDevice() {
    Discovery.run();
    try {
      return deviceNumber == null ? Devices.defaultDevice() : Devices.get(deviceNumber);
    } catch (IndexOutOfBoundsException e) {
      throw new UserError(e.getMessage() + "; gamboa info lists them", e);
    }
  }

  private Histogram countOnDevice(InputFile file, Device device) {
    fields.print("Device " + device.number(), device.name());
    Histogram histogram = new Histogram();
    try (Interop interop = Interop.init(device, InteropType.TARGETSYNC);
        Program program = device.compile(HistogramKernel.source())) {
      out.println("Interop");
      PropertyReading.readAll(interop).forEach(reading -> reading.print(fields.nested()));

      HistogramKernel kernel = new HistogramKernel(interop.stream(), program);
      WindowSharing sharing = new WindowSharing(device);
      kernel.warmUp();
      timePass(
          file,
          windowBytes(device.info().maxAllocationBytes()),
          window -> {
            try (DeviceBuffer bytes = sharing.share(window)) {
              kernel.count(bytes, histogram);
            }
          });
      fields.print("Copied", sharing.describeCopies());
    }
    return histogram;
  }

  /** A power of two, so that every window starts on a page. */
  static long windowBytes(long maxAllocationBytes) {
    return Long.highestOneBit(Math.min(MAX_WINDOW_BYTES, maxAllocationBytes));
  }

  private Histogram countOnHost(InputFile file) {
    String why = Devices.all().isEmpty() ? "No device was found" : "No device is selected";
    fields.print("Host", why + ", so Java does the counting; see gamboa info");
    Histogram histogram = new Histogram();
    timePass(file, MAX_WINDOW_BYTES, histogram::count);
    return histogram;
  }

  private void timePass(InputFile file, long windowBytes, Consumer<MemorySegment> count) {
    Progress progress = new Progress(err, "Counting", file.size());
    long start = System.nanoTime();
    file.mapWindows(windowBytes, progress, count);
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    fields.print("Windows", Math.ceilDiv(file.size(), windowBytes));
    fields.print("Throughput", Units.throughput(file.size(), time));
  }

  private void printHistogram(Histogram histogram) {
    List<Integer> values = histogram.byFrequency();
    fields.print("Distinct values", values.size());
    fields.print(
        "Commonest",
        values.stream()
            .limit(COMMONEST_SHOWN)
            .map(v -> share(histogram, v))
            .collect(joining(", ")));
    if (printCounts) {
      for (int value = 0; value < Histogram.VALUES; value++) {
        fields.nested().print(hex(value), histogram.countOf(value));
      }
    }
  }

  private static String share(Histogram histogram, int value) {
    double percent = 100.0 * (double) histogram.countOf(value) / (double) histogram.total();
    return String.format(Locale.ROOT, "%s %.1f%%", hex(value), percent);
  }

  private static String hex(int value) {
    return String.format("0x%02x", value);
  }

  /** Prints the verdict and returns the exit status. */
  static int report(PrintWriter out, Device device, Histogram counted, Histogram expected) {
    OptionalInt difference = counted.firstDifference(expected);
    difference.ifPresent(
        value ->
            out.printf(
                Locale.ROOT,
                "Wrong: %s was counted %d times, but plain Java reads it %d times%n",
                hex(value),
                counted.countOf(value),
                expected.countOf(value)));
    out.printf(
        Locale.ROOT,
        "RESULT device=%d ran_on_host=%d check=%s%n",
        device.number(),
        device.isHost() ? 1 : 0,
        difference.isEmpty() ? "pass" : "fail");
    return difference.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
