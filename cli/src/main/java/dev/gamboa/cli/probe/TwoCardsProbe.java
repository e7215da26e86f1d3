package dev.gamboa.cli.probe;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Devices;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Copies between two cards, each way and on a stream of each. The rate tells the route. */
final class TwoCardsProbe {
  private static final int SIZE = 32 * Bytes.MIB;
  private static final int TIMED_COPIES = 8;

  private TwoCardsProbe() {}

  /** Returns the other cards of the same runtime and platform. */
  static List<Device> siblingsOf(Device device) {
    return Devices.all().stream()
        .filter(other -> !other.equals(device) && other.info().type() != DeviceType.CPU)
        .filter(other -> other.runtimes().getFirst() == device.runtimes().getFirst())
        .filter(other -> other.info().platform().name().equals(device.info().platform().name()))
        .toList();
  }

  static void run(Device device) {
    List<Device> siblings = siblingsOf(device);
    NotApplicable.when(siblings.isEmpty(), "there is no second card");
    copy(device, siblings.getFirst());
    copy(siblings.getFirst(), device);
  }

  private static void copy(Device from, Device to) {
    try (DeviceStream sender = from.newStream();
        DeviceStream receiver = to.newStream();
        DeviceBuffer source = sender.allocate(SIZE);
        DeviceBuffer destination = receiver.allocate(SIZE)) {
      for (DeviceStream copier : List.of(sender, receiver)) {
        String route =
            "device %d to %d, on a stream of %d"
                .formatted(from.number(), to.number(), copier.device().number());
        // Events alone order the three steps, so that they are tried across cards too.
        byte[] bytes = Bytes.random(SIZE, route.hashCode());
        Bytes.write(sender, source, 0, bytes);
        copier.waitFor(sender.recordEvent());
        copier.copy(source, destination);
        receiver.waitFor(copier.recordEvent());
        Bytes.expect("a copy from " + route, receiver, destination, 0, bytes);
        Findings.print("From " + route, rate(copier, source, destination));
      }
    }
  }

  private static String rate(DeviceStream stream, DeviceBuffer source, DeviceBuffer destination) {
    Duration time =
        Findings.timed(
            () -> {
              for (int i = 0; i < TIMED_COPIES; i++) {
                stream.copy(source, destination);
              }
              stream.synchronize();
            });
    return String.format(Locale.ROOT, "%.1f GB/s", (double) SIZE * TIMED_COPIES / time.toNanos());
  }
}
