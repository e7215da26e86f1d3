package dev.gamboa.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gamboa.cli.UserError;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints the conformance matrix: cases against device and memory mode. */
@Command(
    name = "check",
    description = "Runs the conformance cases on each device, in each memory mode.")
public final class CheckCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "CASE",
      description = "Run only these: a name, or its leading part, such as map.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--device",
      paramLabel = "N",
      description = "Check only this device of gamboa info. May be repeated.")
  List<Integer> deviceNumbers = new ArrayList<>();

  @Option(
      names = "--time-limit",
      paramLabel = "SECONDS",
      description = "When one case counts as hung. Default: ${DEFAULT-VALUE}.")
  int limitSeconds = 30;

  @Option(names = "--json", description = "Print JSON, as cli/README.md describes it.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  CheckCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (limitSeconds <= 0) {
      throw usage("--time-limit must be positive, not " + limitSeconds);
    }
    List<Case> cases = chooseCases();
    PrintWriter err = spec.commandLine().getErr();
    Supervisor supervisor = new Supervisor(Duration.ofSeconds(limitSeconds), err);
    List<DeviceLabel> found = supervisor.listDevices();
    if (found.size() == 1) {
      err.println("gamboa: there is no device but the host; gamboa info says why");
    }
    List<DeviceResults> results = new ArrayList<>();
    for (DeviceLabel device : chooseDevices(found)) {
      results.add(supervisor.check(device, Cell.of(cases)));
    }

    Matrix matrix = Matrix.onThisMachine(cases, results);
    if (json) {
      new PrintWriter(System.out, true, UTF_8).println(MatrixJson.render(matrix));
    } else {
      new MatrixText(matrix, new PrintWriter(System.out, true, System.out.charset())).print();
    }
    return matrix.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private List<Case> chooseCases() {
    List<Case> all = List.of(Case.values());
    for (String name : names) {
      if (all.stream().noneMatch(known -> known.matches(name))) {
        String known = all.stream().map(one -> one.id).collect(joining(", "));
        throw usage("No case is named '" + name + "'; there are " + known);
      }
    }
    return all.stream()
        .filter(one -> names.isEmpty() || names.stream().anyMatch(one::matches))
        .toList();
  }

  private List<DeviceLabel> chooseDevices(List<DeviceLabel> found) {
    for (int number : deviceNumbers) {
      if (number < 0 || number >= found.size()) {
        throw new UserError("there is no device " + number + "; gamboa info lists them");
      }
    }
    return found.stream()
        .filter(device -> deviceNumbers.isEmpty() || deviceNumbers.contains(device.number()))
        .toList();
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
