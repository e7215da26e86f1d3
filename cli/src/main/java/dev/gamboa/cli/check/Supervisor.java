package dev.gamboa.cli.check;

import dev.gamboa.cli.UserError;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gets an outcome for every cell, starting a new worker after each one that is lost. */
record Supervisor(Duration limit, PrintWriter progress) {
  List<DeviceLabel> listDevices() throws IOException, InterruptedException {
    try (WorkerProcess worker = new WorkerProcess(List.of(), limit)) {
      return worker.devices();
    } catch (WorkerLost e) {
      throw new UserError("cannot list the devices: " + e.getMessage(), e);
    }
  }

  DeviceResults check(DeviceLabel device, List<Cell> cells)
      throws IOException, InterruptedException {
    progress.println("Checking " + device.heading() + ": " + device.name());
    Map<Cell, Outcome> outcomes = new LinkedHashMap<>();
    String problem = null;
    try {
      while (outcomes.size() < cells.size()) {
        runWorker(
            device, forOneWorker(device, cells.subList(outcomes.size(), cells.size())), outcomes);
      }
    } catch (WorkerLost e) {
      problem = "Outside any case, the process " + e.getMessage();
      cells.forEach(cell -> outcomes.putIfAbsent(cell, Outcome.failed("not run")));
    }
    return new DeviceResults(device, outcomes, problem);
  }

  /** Returns the cells up to the next case that must be the first of its process. */
  private static List<Cell> forOneWorker(DeviceLabel device, List<Cell> left) {
    Case first = left.getFirst().tested();
    return left.stream()
        .takeWhile(
            cell -> device.host() || cell.tested() == first || !cell.tested().needsNewProcess())
        .toList();
  }

  /** Adds at least one outcome, unless the worker is lost before its first case. */
  private void runWorker(DeviceLabel device, List<Cell> cells, Map<Cell, Outcome> outcomes)
      throws IOException, InterruptedException, WorkerLost {
    List<String> arguments = new ArrayList<>(List.of(Integer.toString(device.number())));
    cells.forEach(cell -> arguments.add(cell.toArgument()));
    try (WorkerProcess worker = new WorkerProcess(arguments, limit)) {
      // A card that has fallen off the bus renumbers the others.
      if (!worker.devices().contains(device)) {
        throw new WorkerLost("no longer found this device");
      }
      for (Cell cell : cells) {
        Outcome outcome = nextOutcome(worker);
        outcomes.put(cell, outcome);
        if (outcome.verdict().failsTheCheck()) {
          progress.println("  " + cell + ": " + outcome.verdict().meaning);
        }
        if (outcome.verdict() == Verdict.FAILED) {
          return;
        }
      }
      worker.awaitExit();
    }
  }

  private static Outcome nextOutcome(WorkerProcess worker) throws InterruptedException {
    try {
      return worker.nextOutcome();
    } catch (WorkerLost e) {
      return Outcome.failed(String.valueOf(e.getMessage()));
    }
  }
}
