package dev.gamboa.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.device.Device;
import dev.gamboa.device.Devices;
import dev.gamboa.device.UnavailableException;
import java.util.List;
import java.util.stream.Stream;

/**
 * The child process. It lists the devices; then, given a device's number and some cells, it runs
 * them until one fails, since a failure can leave the driver unusable.
 */
public final class Worker {
  private Worker() {}

  /** For {@link WorkerProcess} alone. */
  public static void main(String[] arguments) {
    ProcessHandle.current().parent().ifPresent(Worker::endWith);
    if (listDevices() && arguments.length > 0) {
      runCells(
          Devices.get(Integer.parseInt(arguments[0])),
          Stream.of(arguments).skip(1).map(Cell::fromArgument).toList());
    }
    System.exit(0);
  }

  /** A worker that hangs must not hold the device after the command has been killed. */
  private static void endWith(ProcessHandle parent) {
    var _ = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
  }

  private static boolean listDevices() {
    try {
      Stream<Device> devices = Stream.concat(Devices.all().stream(), Stream.of(Devices.host()));
      send(new Message(devices.map(DeviceLabel::of).toList(), null, null));
      return true;
    } catch (IllegalArgumentException badSetting) {
      send(new Message(null, String.valueOf(badSetting.getMessage()), null));
      return false;
    }
  }

  private static void runCells(Device device, List<Cell> cells) {
    try (Kernels kernels = new Kernels(device)) {
      for (Cell cell : cells) {
        Outcome outcome = run(device, cell, kernels);
        send(new Message(null, null, outcome));
        if (outcome.verdict() == Verdict.FAILED) {
          return;
        }
      }
    }
  }

  private static Outcome run(Device device, Cell cell, Kernels kernels) {
    try (Trial trial = new Trial(device, cell.mode(), kernels)) {
      cell.tested().run(trial);
      return Outcome.CORRECT;
    } catch (EarlyVerdict e) {
      return e.outcome();
    } catch (UnavailableException e) {
      return new Outcome(Verdict.NOT_SUPPORTED, e.getMessage());
    } catch (RuntimeException e) {
      return Outcome.failed(e.toString());
    }
  }

  private static void send(Message message) {
    System.out.writeBytes((message.toLine() + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
