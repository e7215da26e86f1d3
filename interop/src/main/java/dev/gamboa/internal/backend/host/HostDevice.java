package dev.gamboa.internal.backend.host;

import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.backend.BackendContext;
import dev.gamboa.internal.backend.BackendDevice;
import dev.gamboa.internal.backend.DeviceFacts;
import dev.gamboa.internal.backend.GridLimits;
import dev.gamboa.internal.backend.PlatformFacts;
import dev.gamboa.internal.backend.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The machine that the JVM runs on. */
public final class HostDevice implements BackendDevice {
  @Override
  public DeviceFacts facts() {
    String java = Runtime.version().toString();
    String vendor = System.getProperty("java.vendor", "");
    return new DeviceFacts(
        new PlatformFacts("Java", vendor, java, "", List.of()),
        DeviceType.CPU,
        "host",
        vendor,
        java,
        "",
        "",
        "",
        System.getProperty("os.arch", ""),
        List.of(),
        Runtime.getRuntime().availableProcessors(),
        0,
        0,
        Long.MAX_VALUE,
        0,
        0,
        true,
        new GridLimits(0, List.of(0, 0, 0), List.of(0L, 0L, 0L), 0),
        1);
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
