package dev.gamboa.examples.dlpack;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.exchange.DataType;
import dev.gamboa.exchange.Tensor;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs our kernel on an array of Python's, then has Python work on a buffer of ours. */
public final class ShareWithPython {
  private ShareWithPython() {}

  /** Takes {@code numpy}, which is the default, {@code pytorch} or {@code cupy}. */
  public static void main(String[] args) {
    String name = args.length == 0 ? "numpy" : args[0];
    System.out.println(
        run(Devices.defaultDevice(), ArrayLibrary.valueOf(name.toUpperCase(Locale.ROOT))));
  }

  /** Returns what Python sees in its array, and what we see in our buffer. */
  public static String run(Device device, ArrayLibrary library) {
    Python python = Python.get();
    library.load(python);
    try (Interop io = Interop.init(device, InteropType.TARGETSYNC);
        Program program = Floats.compile(device)) {
      return doubleTheirs(python, library, io, program)
          + " "
          + incrementOurs(python, library, io.stream(), program);
    }
  }

  private static String doubleTheirs(
      Python python, ArrayLibrary library, Interop io, Program program) {
    python.run("theirs = " + library.oneTwoThree);
    // Told our stream, a GPU library makes it wait for the work that fills the array.
    String stream =
        library == ArrayLibrary.NUMPY
            ? "None"
            : Long.toUnsignedString(io.getPtr(Property.TARGETSYNC).address());
    try (Tensor tensor =
        new Capsules(python)
            .take(io.stream(), "theirs.__dlpack__(max_version=(1, 0), stream=" + stream + ")")) {
      Floats.scale(io.stream(), program, tensor.buffer(), 2);
    }
    return python.show("theirs.tolist()");
  }

  private static String incrementOurs(
      Python python, ArrayLibrary library, DeviceStream stream, Program program) {
    var x =
        library == ArrayLibrary.NUMPY
            ? stream.device().allocateShared(4 * Float.BYTES).as(float[].class)
            : stream.allocate(JAVA_FLOAT, 4);
    try (Tensor tensor = Tensor.of(x, DataType.FLOAT32, 2, 2)) {
      stream.upload(new float[] {1, 2, 3, 4}, x);
      Floats.scale(stream, program, x, 10);
      stream.synchronize();
      var released = new CompletableFuture<Boolean>();
      new Capsules(python).lend(tensor, () -> released.complete(true), library.module, "ours");
      // Reading the array makes a GPU library wait for its own work.
      python.run("ours[:, 1] += 1; ours.tolist(); del ours");
      released.orTimeout(30, TimeUnit.SECONDS).join();
      return Arrays.toString(stream.download(x));
    }
  }
}
