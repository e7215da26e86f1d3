package dev.gamboa.bench.report;

import java.util.ArrayList;
import java.util.List;

/** Text in aligned columns. */
final class Table {
  private final List<List<String>> lines = new ArrayList<>();

  Table(List<String> headings) {
    lines.add(headings);
  }

  void add(List<String> cells) {
    lines.add(cells);
  }

  String render() {
    int[] widths = new int[lines.getFirst().size()];
    for (List<String> cells : lines) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], cells.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> cells : lines) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(cells.get(i)).repeat(' ', widths[i] - cells.get(i).length() + 2);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
