package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The one program of these tests, compiled once for each device since that is slow. */
final class Kernels {
  static final Source ADD =
      Source.portable(
          """
          kernel void add(global int *values, int amount) {
            values[get_global_id(0)] += amount;
          }
          """);

  /** One work-item. */
  static final Grid ONE = Grid.ofGroups(1).group(1);

  private static final Map<String, MemorySegment> BINARIES = new ConcurrentHashMap<>();

  private Kernels() {}

  static MemorySegment binaryFor(Device device) {
    return BINARIES.computeIfAbsent(
        device.runtimes() + device.name(),
        _ -> {
          try (Program program = device.compile(ADD)) {
            return program.binary().asReadOnly();
          }
        });
  }

  static Program load(Device device) {
    return device.load(binaryFor(device));
  }

  /** Checks that a device can allocate, copy and run a kernel. */
  static void assertWorks(Device device) {
    try (DeviceStream stream = device.newStream();
        Program program = load(device);
        DeviceBuffer value = Data.upload(stream, 40)) {
      stream.launch(program.kernel("add"), ONE, value, 2);
      assertThat(Data.ints(stream, value)).containsExactly(42);
    }
  }
}
