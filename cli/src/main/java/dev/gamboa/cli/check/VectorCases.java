package dev.gamboa.cli.check;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.lang.foreign.MemorySegment;

/** OpenCL's vector types in portable source, which on CUDA and HIP are the library's own. */
final class VectorCases {
  private static final Source SOURCE =
      Source.portable(
          """
          kernel void shade(global uchar4 *pixels, global int3 *points, char bias, float4 gain, long16 wide) {
            local int3 held[2];
            size_t i = get_local_id(0);
            float4 colour = convert_float4(pixels[i].wzyx) * gain + bias;
            colour.lo = colour.lo > 100 ? colour.lo : (float2)(dot(gain, gain), -1);
            pixels[i] = convert_uchar4_sat_rte(colour);
            held[i] = points[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            int3 point = max(held[1 - i] << 33, 5) + convert_int3(wide.sf10);
            vstore4((int4)(point, 9), i, (global int *)points);
          }
          """);

  private VectorCases() {}

  static void vectors(Trial trial) {
    trial.onlyOffTheHost("the host runs no kernels");
    trial.onlyInCopyMode("the memory mode has no bearing on it");
    DeviceBuffer pixels = trial.buffer(0x80604020, 0x02030590);
    DeviceBuffer points = trial.buffer(1, 2, 3, 0, 10, 20, 30, 0);
    MemorySegment gain = MemorySegment.ofArray(new float[] {1, 2, 0.5f, 2});
    long[] wide = new long[16];
    wide[0] = 100;
    wide[1] = 200;
    wide[15] = 300;
    try (Program program = trial.device.compile(SOURCE)) {
      Grid pair = Grid.ofGroups(1).group(2);
      trial.stream.launch(
          program.kernel("shade"),
          pair,
          pixels,
          points,
          (byte) 1,
          gain,
          MemorySegment.ofArray(wide));
      Expect.ints("the pixels", trial.read(pixels), 0x4121c181, 0xff040009);
      Expect.ints("the points", trial.read(points), 320, 240, 160, 9, 305, 205, 106, 9);
    }
  }
}
