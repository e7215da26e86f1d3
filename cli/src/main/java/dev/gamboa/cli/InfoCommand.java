package dev.gamboa.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.device.Devices;
import dev.gamboa.device.RuntimeReport;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A {@code clinfo} for every runtime. Finding no device is an answer, not a failure. */
@Command(name = "info", description = "Lists each runtime, its libraries and its devices.")
final class InfoCommand implements Runnable {
  @Option(names = "--json", description = "Print JSON, as cli/README.md describes it.")
  boolean json;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Override
  public void run() {
    List<RuntimeReport> runtimes = Discovery.run();
    if (json) {
      new PrintWriter(System.out, true, UTF_8)
          .println(InfoJson.render(runtimes, Devices.all(), Devices.host()));
    } else {
      new InfoText(new PrintWriter(System.out, true, System.out.charset()))
          .print(runtimes, Devices.all(), Devices.host());
    }
  }
}
