package dev.gamboa.internal.backend.cuda;

import dev.gamboa.bindings.loader.NativeLibrary;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.cudalike.DriverContext;
import dev.gamboa.internal.spi.BackendProgram;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A CUDA context. */
final class CudaContext extends DriverContext {
  private final CudaDevice device;
  private final CudaDriver driver;

  CudaContext(CudaDevice device, CudaDriver driver) {
    super(driver, device.facts());
    this.device = device;
    this.driver = driver;
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return MemorySegment.ofAddress(device.id);
  }

  @Override
  public MemorySegment contextHandle() {
    return driver.context;
  }

  @Override
  public BackendProgram compile(Source.Language language, String text, List<String> options) {
    return CudaProgram.load(
        device, driver, NvrtcCompiler.compile(device.capability, language, text, options));
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return CudaProgram.load(device, driver, CudaImage.of(binary));
  }

  @Override
  public String compilerIdentity() {
    NativeLibrary nvrtc = Nvrtc.library();
    return nvrtc.isAvailable()
        ? "NVRTC " + NvrtcCompiler.version() + " " + Libraries.fingerprint(nvrtc)
        : "";
  }
}
