package dev.gamboa.examples;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.Property;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** A stream whose later work does not run until this is closed, in a JVM on a test driver. */
public final class HeldStream implements AutoCloseable {
  private final CLibrary driver;
  private final MemorySegment handle;

  public HeldStream(DeviceStream stream) {
    String runtime = System.getenv("GAMBOA_RUNTIMES").toUpperCase(Locale.ROOT);
    driver = CLibrary.find(System.getenv("GAMBOA_" + runtime + "_LIBRARY")).orElseThrow();
    try (Interop io = Interop.of(stream)) {
      handle = io.getPtr(Property.TARGETSYNC);
    }
    driver.callVoid("gamboa_test_hold", handle);
  }

  @Override
  public void close() {
    driver.callVoid("gamboa_test_release", handle);
  }
}
