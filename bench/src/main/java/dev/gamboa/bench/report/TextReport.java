package dev.gamboa.bench.report;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.suite.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A report for people. */
public final class TextReport {
  private static final String ABSENT = "-";

  private TextReport() {}

  public static String render(Report report) {
    List<String> sections = new ArrayList<>(List.of(report.machine().describe() + "\n"));
    List<Measurement> onDevice = new ArrayList<>();
    List<Measurement> overhead = new ArrayList<>();
    List<Measurement> withoutC = new ArrayList<>();
    for (Measurement measurement : report.measurements()) {
      if (!measurement.has(Contender.C) && measurement.contenders().size() > 1) {
        withoutC.add(measurement);
      } else {
        (measurement.row().isCallOverhead() ? overhead : onDevice).add(measurement);
      }
    }
    if (!onDevice.isEmpty()) {
      sections.add(
          "Time per operation, and as a ratio to C: the median of paired rounds (quartiles).\n"
              + ratios(onDevice));
    }
    if (!overhead.isEmpty()) {
      sections.add(
          "Call overhead on a libcuda that does nothing. Not GPU figures.\n" + ratios(overhead));
    }
    if (!withoutC.isEmpty()) {
      sections.add("Where C has no counterpart.\n" + duels(withoutC, report.machine()));
    }
    if (!report.growths().isEmpty()) {
      sections.add(
          "Growth with the number of live objects: a ratio of medians from separate JVMs.\n"
              + growths(report.growths()));
    }
    if (!report.verdicts().isEmpty()) {
      sections.add(targets(report.verdicts()));
    }
    StringBuilder missing = new StringBuilder();
    report
        .failures()
        .forEach((row, why) -> missing.append("FAILED " + row.label() + ": " + why + "\n"));
    report
        .skipped()
        .forEach(row -> missing.append("Skipped for lack of time: " + row.label() + "\n"));
    if (!missing.isEmpty()) {
      sections.add(missing.toString());
    }
    return String.join("\n", sections);
  }

  private static String ratios(List<Measurement> measurements) {
    List<Contender> compared =
        measurements.stream()
            .flatMap(measurement -> measurement.contenders().stream())
            .filter(contender -> contender != Contender.C)
            .distinct()
            .sorted()
            .toList();
    List<String> headings =
        new ArrayList<>(List.of("Benchmark", "Rounds", "C", "Gamboa", "Heap B"));
    compared.forEach(contender -> headings.add(contender.label() + " / C"));
    Table table = new Table(headings);
    for (Measurement measurement : measurements) {
      List<String> cells = new ArrayList<>();
      cells.add(measurement.row().label());
      cells.add(Integer.toString(measurement.rounds().size()));
      cells.add(time(measurement, Contender.C));
      cells.add(time(measurement, Contender.GAMBOA));
      cells.add(heapBytes(measurement));
      for (Contender contender : compared) {
        cells.add(measurement.ratio(contender, Contender.C).map(r -> spread(r, 2)).orElse(ABSENT));
      }
      table.add(cells);
    }
    return table.render();
  }

  private static String duels(List<Measurement> measurements, Machine machine) {
    Table table =
        new Table(
            List.of("Benchmark", "On", "Rounds", "Gamboa", "Heap B", "Beside", "Time", "Ratio"));
    for (Measurement measurement : measurements) {
      Contender rival = measurement.contenders().getLast();
      String device =
          machine.isPocl() && rival == Contender.PLATFORM_THREAD
              ? "PoCL's default device"
              : "the device";
      table.add(
          List.of(
              measurement.row().label(),
              measurement.row().isCallOverhead() ? "a libcuda that does nothing" : device,
              Integer.toString(measurement.rounds().size()),
              time(measurement, Contender.GAMBOA),
              heapBytes(measurement),
              rival.label(),
              time(measurement, rival),
              spread(measurement.ratio(Contender.GAMBOA, rival).orElseThrow(), 2)));
    }
    return table.render();
  }

  private static String heapBytes(Measurement measurement) {
    return measurement.heapBytes(Contender.GAMBOA).map(b -> digits(b.median(), 3)).orElse(ABSENT);
  }

  private static String growths(List<Growth> growths) {
    Table table = new Table(List.of("Benchmark", live(Row.FEW), live(Row.MANY), "Ratio"));
    for (Growth growth : growths) {
      table.add(
          List.of(
              growth.many().row().operation().id(),
              time(growth.few(), Contender.GAMBOA),
              time(growth.many(), Contender.GAMBOA),
              String.format(Locale.ROOT, "%.2f", growth.ratio())));
    }
    return table.render();
  }

  private static String live(int population) {
    return String.format(Locale.ROOT, "%,d live", population);
  }

  private static String targets(List<Verdict> verdicts) {
    Table table = new Table(List.of("Target", "Benchmark", "At most", "Measured", "Verdict"));
    for (Verdict verdict : verdicts) {
      Target target = verdict.target();
      Spread value = verdict.value();
      String measured = ABSENT;
      if (value != null) {
        measured =
            target.figure() == Target.Figure.HEAP_BYTES
                ? digits(value.median(), 3)
                : spread(value, 3);
      }
      table.add(
          List.of(
              target.id(),
              verdict.row().label(),
              digits(target.limit(), 3) + " " + target.figure().unit,
              measured,
              verdict.status()));
    }
    long met = verdicts.stream().filter(verdict -> verdict.status().equals("met")).count();
    return table.render() + met + " of " + verdicts.size() + " met\n";
  }

  private static String time(Measurement measurement, Contender contender) {
    if (!measurement.has(contender)) {
      return ABSENT;
    }
    double nanos = measurement.nanos(contender).median();
    if (nanos >= 1e6) {
      return digits(nanos / 1e6, 3) + " ms";
    }
    return nanos >= 1e3 ? digits(nanos / 1e3, 3) + " us" : digits(nanos, 3) + " ns";
  }

  private static String spread(Spread ratio, int decimals) {
    String number = "%." + (ratio.median() >= 100 ? 0 : decimals) + "f";
    return String.format(
        Locale.ROOT,
        number + " (" + number + "-" + number + ")",
        ratio.median(),
        ratio.lowerQuartile(),
        ratio.upperQuartile());
  }

  static String digits(double value, int significant) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(significant))
        .stripTrailingZeros()
        .toPlainString();
  }
}
