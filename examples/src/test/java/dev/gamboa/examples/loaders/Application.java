package dev.gamboa.examples.loaders;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.Program;
import dev.gamboa.examples.Floats;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** What each class loader runs. Only the JDK's types pass between the two. */
public final class Application {
  private Application() {}

  public static String run() {
    try (DeviceStream stream = Devices.defaultDevice().newStream()) {
      return doubled(stream);
    }
  }

  /** Returns a stream that lasts until exit. */
  public static MemorySegment lendStream() {
    return Interop.init(Devices.defaultDevice(), InteropType.TARGETSYNC)
        .getPtr(Property.TARGETSYNC);
  }

  public static String runOn(MemorySegment stream) {
    try (Interop io = Interop.adopt(Devices.defaultDevice().runtimes().getFirst(), stream)) {
      return doubled(io.stream());
    }
  }

  private static String doubled(DeviceStream stream) {
    try (Program program = Floats.compile(stream.device());
        var x = stream.upload(new float[] {1, 2, 3})) {
      Floats.scale(stream, program, x, 2);
      return Arrays.toString(stream.download(x));
    }
  }
}
