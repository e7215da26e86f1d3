package dev.gamboa.cli;

import java.io.PrintWriter;

/** Prints labelled values in two columns. */
record Fields(PrintWriter out, int indent, int labelWidth) {
  /** Prints nothing for empty text, which is how the library says "does not apply". */
  void print(String label, Object value) {
    String head = label;
    for (String line : value.toString().lines().toList()) {
      String padding = " ".repeat(Math.max(1, labelWidth - head.length()));
      out.println(" ".repeat(indent) + head + padding + line);
      head = "";
    }
  }

  /** Returns a printer one level in, with its values in the same column. */
  Fields nested() {
    return new Fields(out, indent + 2, labelWidth - 2);
  }
}
