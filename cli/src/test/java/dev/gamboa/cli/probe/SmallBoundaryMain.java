package dev.gamboa.cli.probe;

import dev.gamboa.device.Devices;
import java.io.IOException;

/** The huge buffer's probe at a small size, since on a test driver the whole takes 8 GiB of RAM. */
public final class SmallBoundaryMain {
  private SmallBoundaryMain() {}

  public static void main(String[] arguments) throws IOException {
    HugeBufferProbe.run(Devices.get(0), 16 * Bytes.MIB);
  }
}
