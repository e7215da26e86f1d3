package dev.gamboa.bench;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.report.BandwidthPlot;
import dev.gamboa.bench.report.JsonReport;
import dev.gamboa.bench.report.Machine;
import dev.gamboa.bench.report.Report;
import dev.gamboa.bench.report.Targets;
import dev.gamboa.bench.report.TextReport;
import dev.gamboa.bench.suite.Effort;
import dev.gamboa.bench.suite.Operation;
import dev.gamboa.bench.suite.Row;
import dev.gamboa.bench.suite.Sizes;
import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.UnavailableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line. */
@Command(
    name = "gamboa bench",
    description = "Times Gamboa beside C and the other Java bindings.",
    sortOptions = false,
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:The benchmarks ran, whether or not they met their targets",
      "1:A benchmark failed, none fitted the budget, or the report could not be written",
      "2:Wrong usage"
    })
public final class Main implements Callable<Integer> {
  private static final Effort FULL = new Effort(3, Duration.ofSeconds(5));
  private static final Effort QUICK = new Effort(1, Duration.ofSeconds(5));
  private static final Duration QUICK_BUDGET = Duration.ofSeconds(270);
  private static final Duration TARGETS_BUDGET = Duration.ofMinutes(6);

  @Parameters(
      paramLabel = "BENCHMARK",
      description = "Run only these: a name, or its leading part, such as copy or copy.upload.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--quick", description = "Fewer sizes and rounds, in under 5 minutes.")
  private boolean quick;

  @Option(
      names = "--targets-only",
      description =
          "Run only what has a target on this device, beside only what the target names, in 6 minutes.")
  private boolean targetsOnly;

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      split = ",",
      description = "Of the rows that have a size, run only these, such as 4KiB,1MiB.")
  private List<String> sizes = new ArrayList<>();

  @Option(
      names = "--stream",
      paramLabel = "KIND",
      description = "Of the rows that run on both, run only those on a shared or a private stream.")
  private @Nullable String streamKind;

  @Option(names = "--device", paramLabel = "N", description = "The device's number.")
  private @Nullable Integer deviceNumber;

  @Option(names = "--no-peers", description = "Compare with C only.")
  private boolean noPeers;

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "Fit the run into this time: shorter rows first, then fewer.")
  private @Nullable Integer budgetSeconds;

  @Option(names = "--json", paramLabel = "FILE", description = "Also write the report as JSON.")
  private @Nullable Path jsonFile;

  @Option(
      names = "--svg",
      paramLabel = "FILE",
      description = "Where the bandwidth plot goes (default: ${DEFAULT-VALUE}).")
  private Path svgFile = Path.of("bandwidth.svg");

  @Option(names = "--list", description = "List what would run, and stop.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  Main() {}

  public static void main(String[] args) {
    int status = new CommandLine(new Main()).execute(args);
    if (System.out.checkError()) {
      System.err.println("gamboa bench: cannot write to standard output");
      status = Math.max(status, 1);
    }
    System.exit(status);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Instant deadline = deadline();
    Device device = device();
    List<Row> rows = select(device);
    PrintWriter out = spec.commandLine().getOut();
    if (list) {
      rows.forEach(row -> out.println(row.label()));
      return 0;
    }
    if (rows.stream().anyMatch(row -> row.operation().isCopy())) {
      requireWritable(svgFile);
    }
    if (jsonFile != null) {
      requireWritable(jsonFile);
    }

    Machine machine = Machine.of(device);
    BiPredicate<Row, Contender> wanted =
        (row, binding) -> !noPeers && (!targetsOnly || Targets.need(machine, row, binding));
    Schedule schedule = new Schedule(quick ? QUICK : FULL);
    Report report =
        new Run(device, wanted, schedule, deadline, spec.commandLine().getErr())
            .measure(rows, this::writeJson);

    out.println(TextReport.render(report).stripTrailing());
    writeJson(report);
    Optional<String> plot = BandwidthPlot.render(report);
    if (plot.isPresent()) {
      Files.writeString(svgFile, plot.get());
      out.println("\nBandwidth plot: " + svgFile);
    }
    return report.failures().isEmpty() && !report.measured().isEmpty() ? 0 : 1;
  }

  private void writeJson(Report report) {
    if (jsonFile == null) {
      return;
    }
    try {
      Files.writeString(jsonFile, JsonReport.render(report));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Instant deadline() {
    if (budgetSeconds == null) {
      return Instant.now()
          .plus(quick ? QUICK_BUDGET : targetsOnly ? TARGETS_BUDGET : Duration.ofDays(1));
    }
    if (budgetSeconds <= 0) {
      throw usage("--budget must be positive, not " + budgetSeconds);
    }
    // A second goes to starting this JVM and writing the report.
    return Instant.now().plusSeconds(budgetSeconds - 1L);
  }

  private Device device() {
    try {
      return deviceNumber == null ? Devices.defaultDevice() : Devices.get(deviceNumber);
    } catch (IndexOutOfBoundsException | UnavailableException e) {
      throw usage(String.valueOf(e.getMessage()));
    }
  }

  private List<Row> select(Device device) {
    for (String name : names) {
      if (Stream.of(Operation.values()).noneMatch(operation -> operation.matches(name))) {
        List<String> known = Stream.of(Operation.values()).map(Operation::id).toList();
        throw usage("No benchmark is named '" + name + "'; there are " + String.join(", ", known));
      }
    }
    if (streamKind != null && !List.of("shared", "private").contains(streamKind)) {
      throw usage("--stream must be shared or private, not '" + streamKind + "'");
    }
    boolean shared = "shared".equals(streamKind);
    List<Long> bytes = sizes.stream().map(this::size).toList();
    Machine machine = Machine.of(device);
    List<Row> rows =
        Row.suite(quick && bytes.isEmpty()).stream()
            .filter(row -> names.isEmpty() || names.stream().anyMatch(row.operation()::matches))
            .filter(row -> bytes.isEmpty() || row.bytes() == 0 || bytes.contains(row.bytes()))
            .filter(
                row ->
                    streamKind == null
                        || !row.operation().runsOnBothStreams()
                        || row.sharedStream() == shared)
            .filter(row -> !targetsOnly || Targets.cover(machine, row))
            .filter(row -> (machine.gpu() || !row.needsACard(device)) && row.runsOn(device))
            .toList();
    if (rows.isEmpty()) {
      throw usage("None of the chosen benchmarks applies to " + device.name());
    }
    return rows;
  }

  private long size(String text) {
    long bytes;
    try {
      bytes = Sizes.parse(text);
    } catch (IllegalArgumentException e) {
      throw usage("--size: " + e.getMessage());
    }
    List<Long> known =
        Row.suite(false).stream()
            .map(Row::bytes)
            .filter(size -> size > 0)
            .distinct()
            .sorted()
            .toList();
    if (!known.contains(bytes)) {
      throw usage(
          "No row has the size "
              + text
              + "; there are "
              + String.join(", ", known.stream().map(Sizes::format).toList()));
    }
    return bytes;
  }

  /** Checked first, so that a long run is not lost to a mistyped path. */
  private void requireWritable(Path file) {
    Path folder = file.toAbsolutePath().resolve("..").normalize();
    boolean writable =
        Files.exists(file)
            ? !Files.isDirectory(file) && Files.isWritable(file)
            : Files.isDirectory(folder) && Files.isWritable(folder);
    if (!writable) {
      throw usage("Cannot write " + file);
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
