package dev.gamboa.internal.backend.host;

import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The machine that the JVM runs on. */
public final class HostDevice implements BackendDevice {
  @Override
  public DeviceFacts facts() {
    String java = Runtime.version().toString();
    String vendor = System.getProperty("java.vendor", "");
    DeviceFacts.Builder found =
        DeviceFacts.builder(
            new PlatformFacts("Java", vendor, java, "", List.of()), DeviceType.CPU, "host");
    found.architecture = System.getProperty("os.arch", "");
    found.computeUnits = Runtime.getRuntime().availableProcessors();
    found.hasUnifiedMemory = true;
    return found.build();
  }

  @Override
  public Vendor vendor() {
    return Vendor.UNKNOWN;
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return List.of();
  }

  @Override
  public BackendContext openPrimary() {
    return new HostContext();
  }

  @Override
  public @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream) {
    return null;
  }
}
