package dev.gamboa.internal.backend.amd;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Vendor;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A card that HIP and HSA both list. */
record PairedDevice(AmdDevice hip, AmdDevice hsa) implements BackendDevice {
  private static final List<ForeignRuntime> RUNTIMES =
      List.of(ForeignRuntime.HIP, ForeignRuntime.HSA);

  @Override
  public DeviceFacts facts() {
    return hip.facts();
  }

  @Override
  public Vendor vendor() {
    return hip.vendor();
  }

  @Override
  public List<ForeignRuntime> runtimes() {
    return RUNTIMES;
  }

  @Override
  public BackendContext openPrimary() {
    return new PairedContext(hip.openPrimary(), hsa.openPaired());
  }

  @Override
  public @Nullable StreamOrigin originOf(ForeignRuntime runtime, MemorySegment stream) {
    return (runtime == ForeignRuntime.HSA ? hsa : hip).originOf(runtime, stream);
  }
}
