package dev.gamboa.cli;

import java.io.Console;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Shows how far a pass over a large file has come. */
final class Progress {
  /** A smaller file is done before a message could be read. */
  private static final long LARGE_BYTES = 512L << 20;

  private final PrintWriter err;
  private final String activity;
  private final long totalBytes;
  private final boolean terminal;
  private long shownPercent;

  Progress(PrintWriter err, String activity, long totalBytes) {
    this.err = err;
    this.activity = activity;
    this.totalBytes = totalBytes;
    this.terminal = totalBytes >= LARGE_BYTES && isTerminal(System.console());
  }

  private static boolean isTerminal(@Nullable Console console) {
    return console != null && console.isTerminal();
  }

  /** On a terminal, rewrites one line. In a log, adds a line for each tenth. */
  void reached(long bytes) {
    if (totalBytes < LARGE_BYTES) {
      return;
    }
    long percent = Math.min(100, bytes * 100 / totalBytes);
    int step = terminal ? 1 : 10;
    if (percent / step > shownPercent / step) {
      shownPercent = percent;
      String ending = terminal && percent < 100 ? "\r" : System.lineSeparator();
      err.print(activity + ": " + percent + "%" + ending);
      err.flush();
    }
  }
}
