package dev.gamboa.cli.check;

/** A worker crashed or hung. The message says which, with the last that it printed. */
final class WorkerLost extends Exception {
  private static final long serialVersionUID = 1;

  WorkerLost(String message) {
    super(message);
  }
}
