package dev.gamboa.bench.report;

import dev.gamboa.bench.binding.Contender;
import dev.gamboa.bench.suite.Operation;
import dev.gamboa.bench.suite.Sizes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Bandwidth against size as SVG, with a panel for each kind of copy. */
public final class BandwidthPlot {
  private static final int COLUMNS = 3;
  private static final int HEADER = 84;
  private static final int CELL_WIDTH = 420;
  private static final int CELL_HEIGHT = 270;
  private static final int LEFT = 64;
  private static final int TOP = 30;
  private static final int WIDTH = 325;
  private static final int HEIGHT = 195;

  private final StringBuilder svg = new StringBuilder();
  private final List<Measurement> copies;
  private final List<Long> sizes;

  private BandwidthPlot(List<Measurement> copies) {
    this.copies = copies;
    sizes = copies.stream().map(copy -> copy.row().bytes()).distinct().sorted().toList();
  }

  /** Returns the plot, or nothing if no copy was measured. */
  public static Optional<String> render(Report report) {
    List<Measurement> copies =
        report.measurements().stream()
            .filter(m -> m.row().operation().isCopy() && m.row().threads() == 1)
            .toList();
    // One line for each contender: the shared stream's, unless the run had none.
    boolean shared = copies.stream().anyMatch(m -> m.row().sharedStream());
    copies = copies.stream().filter(m -> m.row().sharedStream() == shared).toList();
    return copies.isEmpty()
        ? Optional.empty()
        : Optional.of(new BandwidthPlot(copies).draw(report.machine()));
  }

  private String draw(Machine machine) {
    List<Operation> operations = copies.stream().map(m -> m.row().operation()).distinct().toList();
    int width = COLUMNS * CELL_WIDTH;
    int height = HEADER + Math.ceilDiv(operations.size(), COLUMNS) * CELL_HEIGHT;
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d'"
            + " font-family='sans-serif' font-size='11'>",
        width, height);
    add("<rect width='%d' height='%d' fill='white'/>", width, height);
    add(
        "<text x='20' y='26' font-size='17'>Copy bandwidth in GB/s on a %s stream, timed to completion</text>",
        copies.getFirst().row().sharedStream() ? "shared" : "private");
    add("<text x='20' y='45' fill='#555'>%s</text>", escape(machine.describe()));
    legend();
    for (int i = 0; i < operations.size(); i++) {
      add(
          "<g transform='translate(%d %d)'>",
          i % COLUMNS * CELL_WIDTH + LEFT, HEADER + i / COLUMNS * CELL_HEIGHT + TOP);
      panel(operations.get(i));
      add("</g>");
    }
    add("</svg>");
    return svg.toString();
  }

  private void legend() {
    int x = 20;
    for (Contender contender :
        copies.stream().flatMap(m -> m.contenders().stream()).distinct().sorted().toList()) {
      add("<path d='M%d 67h26' %s/>", x, stroke(contender));
      add("<text x='%d' y='71' font-size='12'>%s</text>", x + 32, contender.label());
      x += 110;
    }
  }

  private void panel(Operation operation) {
    List<Measurement> points =
        copies.stream().filter(m -> m.row().operation() == operation).toList();
    double highest =
        points.stream()
            .flatMapToDouble(m -> m.contenders().stream().mapToDouble(c -> bandwidth(m, c)))
            .max()
            .orElseThrow();
    double step = gridStep(highest);
    int steps = (int) Math.ceil(highest / step);
    add("<text y='-10' font-size='13' font-weight='bold'>%s</text>", operation.id());
    for (int i = 0; i <= steps; i++) {
      double y = HEIGHT - (double) HEIGHT * i / steps;
      add("<path d='M0 %.1fh%d' stroke='#ddd'/>", y, WIDTH);
      add(
          "<text x='-8' y='%.1f' text-anchor='end'>%s</text>",
          y + 4, TextReport.digits(i * step, 3));
    }
    for (long size : sizes) {
      add("<path d='M%.1f %dv4' stroke='#555'/>", x(size), HEIGHT);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle' font-size='10'>%s</text>",
          x(size), HEIGHT + 17, Sizes.format(size));
    }
    // Reversed, so that Gamboa and C are drawn on top.
    for (Contender contender :
        points.stream()
            .flatMap(m -> m.contenders().stream())
            .distinct()
            .sorted()
            .toList()
            .reversed()) {
      StringBuilder line = new StringBuilder();
      for (Measurement point : points.stream().filter(m -> m.has(contender)).toList()) {
        double x = x(point.row().bytes());
        double y = HEIGHT * (1 - bandwidth(point, contender) / (steps * step));
        line.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
        add("<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>", x, y, colour(contender));
      }
      add("<polyline points='%s' fill='none' %s/>", line.toString().strip(), stroke(contender));
    }
  }

  /** Sizes are spaced evenly, which is close to a log scale and keeps their labels apart. */
  private double x(long size) {
    return WIDTH * (sizes.indexOf(size) + 0.5) / sizes.size();
  }

  /** Returns 1, 2 or 5 times a power of ten, such that at most six steps reach the value. */
  private static double gridStep(double highest) {
    double power = Math.pow(10, Math.floor(Math.log10(highest / 6)));
    for (int multiple : new int[] {1, 2, 5}) {
      if (6 * multiple * power >= highest) {
        return multiple * power;
      }
    }
    return 10 * power;
  }

  private static double bandwidth(Measurement measurement, Contender contender) {
    return measurement.row().bytes() / measurement.nanos(contender).median();
  }

  private static String stroke(Contender contender) {
    String width = contender == Contender.GAMBOA ? "2.5" : "1.3";
    String dashes = contender == Contender.C ? " stroke-dasharray='5 3'" : "";
    return "stroke='" + colour(contender) + "' stroke-width='" + width + "'" + dashes;
  }

  /** The Okabe-Ito palette, which colour-blind readers can tell apart. */
  private static String colour(Contender contender) {
    return switch (contender) {
      case GAMBOA -> "#d55e00";
      case C -> "#000000";
      case BINDINGS, PLATFORM_THREAD, UNTYPED -> "#e69f00";
      case LWJGL -> "#0072b2";
      case JAVACPP -> "#009e73";
      case JOCL -> "#cc79a7";
      case JCUDA -> "#56b4e9";
    };
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
