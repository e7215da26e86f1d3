package dev.gamboa.internal.backend.hip;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.cudalike.DriverContext;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;

/** The one context of a HIP device. */
final class HipContext extends DriverContext {
  private final HipDevice device;
  private final HipDriver driver;
  private final MemorySegment handle;

  HipContext(HipDevice device, HipDriver driver, MemorySegment handle) {
    super(driver, device.facts());
    this.device = device;
    this.driver = driver;
    this.handle = handle;
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return MemorySegment.ofAddress(device.id);
  }

  @Override
  public MemorySegment contextHandle() {
    return handle;
  }

  /** Up to HIP 6.2, {@code hipStreamLegacy} is taken for a pointer; NULL is the same stream. */
  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream) {
    boolean legacy = stream.address() == StreamOrigin.LEGACY_STREAM;
    return super.adoptStream(runtime, legacy ? MemorySegment.NULL : stream);
  }

  @Override
  public Built<BackendProgram> compile(Compilation source) {
    return device.compiler.compile(ForeignRuntime.HIP, device.target, source).map(this::load);
  }

  @Override
  public String compilerIdentity() {
    return device.compiler.identity();
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return HipProgram.load(
        device, driver, CodeObject.read(ForeignRuntime.HIP, binary, device.target));
  }
}
