package dev.gamboa.bench;

import dev.gamboa.bench.report.Machine;
import dev.gamboa.bench.report.Measurement;
import dev.gamboa.bench.report.Report;
import dev.gamboa.bench.report.Targets;
import dev.gamboa.bench.startup.Startup;
import dev.gamboa.bench.suite.Effort;
import dev.gamboa.bench.suite.Forks;
import dev.gamboa.bench.suite.Lineup;
import dev.gamboa.bench.suite.Operation;
import dev.gamboa.bench.suite.Round;
import dev.gamboa.bench.suite.Row;
import dev.gamboa.device.Device;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Measures rows one after another until a deadline. A row that fails does not stop the rest. */
record Run(
    Device device, boolean withPeers, Schedule schedule, Instant deadline, PrintWriter progress) {

  /** How fast a fork fills and checks its memory for all contenders, on a slow machine. */
  private static final long SET_UP_BYTES_PER_MILLI = 32 << 10;

  /** Hands the report so far to {@code afterEachRow}, so that a run that is killed leaves it. */
  Report measure(List<Row> rows, Consumer<Report> afterEachRow) throws InterruptedException {
    Machine machine = Machine.of(device);
    // Rows with a target go first, so that a short budget drops the others.
    List<Row> queue =
        rows.stream().sorted(Comparator.comparing(row -> !Targets.cover(machine, row))).toList();
    Map<Row, Measurement> measured = new HashMap<>();
    Map<Row, String> failures = new LinkedHashMap<>();
    for (int i = 0; i < queue.size(); i++) {
      Row row = queue.get(i);
      Instant start = Instant.now();
      Duration remaining =
          Duration.between(start, deadline).minusMillis(row.bytes() / SET_UP_BYTES_PER_MILLI);
      Effort effort = schedule.next(remaining, queue.size() - i).orElse(null);
      if (effort == null) {
        break;
      }
      progress.println("[" + (i + 1) + "/" + queue.size() + "] " + row.label());
      try {
        measured.put(row, new Measurement(row, rounds(row, effort)));
        schedule.took(effort, Duration.between(start, Instant.now()));
      } catch (IOException | RuntimeException e) {
        String message = String.valueOf(e.getMessage());
        progress.println(message);
        failures.put(row, message.lines().findFirst().orElse(e.toString()));
      }
      afterEachRow.accept(new Report(machine, rows, measured, failures));
    }
    return new Report(machine, rows, measured, failures);
  }

  private List<Round> rounds(Row row, Effort effort) throws IOException, InterruptedException {
    Lineup lineup = Lineup.of(row, device, withPeers);
    return row.operation() == Operation.STARTUP
        ? Startup.measure(device, lineup, effort)
        : Forks.measure(row, device, lineup, effort);
  }
}
