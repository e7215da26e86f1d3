package dev.gamboa.cli.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The matrix for people, in plain text that survives pasting. */
record MatrixText(Matrix matrix, PrintWriter out) {

  void print() {
    out.printf(
        "Gamboa %s, Java %s, %s%n", matrix.gamboaVersion(), matrix.javaVersion(), matrix.system());
    matrix.devices().forEach(results -> printDevice(results.device()));
    out.println();
    printRow("", results -> results.device().heading());
    printRow("Case", _ -> byMode(mode -> mode.id));
    for (Case tested : matrix.cases()) {
      printRow(tested.id, results -> byMode(mode -> symbol(results, new Cell(tested, mode))));
    }
    out.println();
    out.println(
        Stream.of(Verdict.values())
            .map(verdict -> verdict.symbol + " = " + verdict.meaning)
            .collect(joining(", ")));
    matrix.devices().forEach(this::printReasons);
    out.println();
    out.println(
        Stream.of(Verdict.values())
            .map(verdict -> verdict.id + "=" + count(verdict))
            .collect(joining(" ", "RESULT check=" + (matrix.passed() ? "pass " : "fail "), "")));
  }

  private void printDevice(DeviceLabel device) {
    String driver = (device.platformName() + " " + device.driverVersion()).strip();
    out.println(device.heading() + ": " + device.name() + (device.host() ? "" : ", " + driver));
  }

  private void printRow(String heading, Function<DeviceResults, String> columns) {
    String all =
        matrix.devices().stream().map(columns).map("| %-21s"::formatted).collect(joining());
    out.println("%-20s%s".formatted(heading, all).stripTrailing());
  }

  private static String byMode(Function<MemoryMode, String> text) {
    return "%-5s %-6s %s".formatted(Stream.of(MemoryMode.values()).map(text).toArray());
  }

  private static String symbol(DeviceResults results, Cell cell) {
    return requireNonNull(results.outcomes().get(cell)).verdict().symbol;
  }

  /** Gives each reason once, since a missing compiler is the reason for dozens of cells. */
  private void printReasons(DeviceResults results) {
    String device = results.device().heading();
    if (results.problem() != null) {
      out.printf("%n%s: %s%n", device, results.problem());
    }
    Map<Outcome, List<Cell>> cellsByOutcome = new LinkedHashMap<>();
    results
        .outcomes()
        .forEach(
            (cell, outcome) ->
                cellsByOutcome.computeIfAbsent(outcome, _ -> new ArrayList<>()).add(cell));
    cellsByOutcome.forEach(
        (outcome, cells) -> {
          if (outcome.detail() != null && outcome.verdict() != Verdict.NOT_APPLICABLE) {
            out.printf("%n%s, %s: %s%n", device, outcome.verdict().meaning, names(cells));
            outcome.detail().lines().forEach(line -> out.println("  " + line));
          }
        });
  }

  private static String names(List<Cell> cells) {
    int shown = Math.min(cells.size(), MemoryMode.values().length);
    return cells.stream().limit(shown).map(Cell::toString).collect(joining(", "))
        + (shown < cells.size() ? " and " + (cells.size() - shown) + " more" : "");
  }

  private long count(Verdict verdict) {
    return matrix.devices().stream()
        .flatMap(results -> results.outcomes().values().stream())
        .filter(outcome -> outcome.verdict() == verdict)
        .count();
  }
}
