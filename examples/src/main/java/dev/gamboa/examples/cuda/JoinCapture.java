package dev.gamboa.examples.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceArray;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.CudaDriverInterop;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/** A stream's owner captures a graph, our kernel lands in it, and the owner launches it thrice. */
public final class JoinCapture {
  private JoinCapture() {}

  public static void main(String[] args) {
    System.out.println(Arrays.toString(run(Devices.defaultDevice())));
  }

  /** Returns 1, 2 and 3, doubled three times. */
  public static float[] run(Device device) {
    // Compiling and allocating come first, and what the graph uses stays open while it exists.
    try (Interop own = CudaDriverInterop.init(device, InteropType.TARGETSYNC);
        Program program = Floats.compile(device);
        DeviceArray<float[]> x = own.stream().upload(new float[] {1, 2, 3})) {
      own.use();
      Consumer<MemorySegment> ourWork =
          stream -> {
            try (Interop io = CudaDriverInterop.adopt(stream)) {
              Floats.scale(io.stream(), program, x, 2);
            }
          };
      own.run(() -> captureAndLaunch(own, ourWork));
      return own.stream().download(x);
    }
  }

  /** The owner's side, which has no use for Gamboa but to name its errors. */
  private static void captureAndLaunch(Interop io, Consumer<MemorySegment> work) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(ADDRESS);
      io.check(Cuda.cuStreamCreate(cell, Cuda.CU_STREAM_NON_BLOCKING()), "cuStreamCreate");
      MemorySegment stream = cell.get(ADDRESS, 0);
      io.check(
          Cuda.cuStreamBeginCapture_v2(stream, Cuda.CU_STREAM_CAPTURE_MODE_GLOBAL()),
          "cuStreamBeginCapture");
      work.accept(stream);
      io.check(Cuda.cuStreamEndCapture(stream, cell), "cuStreamEndCapture");
      MemorySegment graph = cell.get(ADDRESS, 0);
      io.check(Cuda.cuGraphInstantiateWithFlags(cell, graph, 0), "cuGraphInstantiateWithFlags");
      MemorySegment executable = cell.get(ADDRESS, 0);
      for (int i = 0; i < 3; i++) {
        io.check(Cuda.cuGraphLaunch(executable, stream), "cuGraphLaunch");
      }
      io.check(Cuda.cuStreamSynchronize(stream), "cuStreamSynchronize");
      io.check(Cuda.cuGraphExecDestroy(executable), "cuGraphExecDestroy");
      io.check(Cuda.cuGraphDestroy(graph), "cuGraphDestroy");
      io.check(Cuda.cuStreamDestroy_v2(stream), "cuStreamDestroy");
    }
  }
}
