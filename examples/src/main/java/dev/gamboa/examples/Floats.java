package dev.gamboa.examples;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Operations;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;

/** The examples' kernel. */
public final class Floats {
  private static final Source SCALE =
      Source.portable(
          """
          __kernel void scale(__global float *x, float factor, int n) {
            int i = get_global_id(0);
            if (i < n) x[i] *= factor;
          }
          """);

  private Floats() {}

  /** Compiles the program that {@link #scale} takes. */
  public static Program compile(Device device) {
    return device.compile(SCALE);
  }

  /** Queues or records multiplying every float of a buffer by a factor. */
  public static void scale(Operations on, Program program, DeviceBuffer x, float factor) {
    int n = Math.toIntExact(x.byteSize() / Float.BYTES);
    on.launch(program.kernel("scale"), Grid.covering(n), x, factor, n);
  }
}
