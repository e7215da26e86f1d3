package dev.gamboa.bench.startup;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Prints the nanoseconds from {@code main} to the first finished copy, with Gamboa. */
final class GamboaFirstCopy {
  private GamboaFirstCopy() {}

  public static void main(String[] args) {
    long start = System.nanoTime();
    byte[] data = new byte[Startup.BYTES];
    Arrays.fill(data, (byte) 1);
    DeviceStream stream = Devices.get(Integer.parseInt(args[0])).newStream();
    stream.copy(MemorySegment.ofArray(data), stream.allocate(data.length));
    stream.synchronize();
    System.out.println(System.nanoTime() - start);
  }
}
