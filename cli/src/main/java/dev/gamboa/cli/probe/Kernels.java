package dev.gamboa.cli.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gamboa.device.Device;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.io.InputStream;

/** The kernels of {@code probes.cl}. */
final class Kernels {
  static final Grid ONE_ITEM = Grid.ofGroups(1).group(1);

  private Kernels() {}

  static Program compile(Device device) throws IOException {
    try (InputStream text = Kernels.class.getResourceAsStream("probes.cl")) {
      return device.compile(
          Source.portable(new String(requireNonNull(text).readAllBytes(), UTF_8)));
    }
  }
}
