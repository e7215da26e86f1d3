package dev.gamboa.internal.backend.cuda;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.cudalike.DriverContext;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Compilation;
import java.lang.foreign.MemorySegment;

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
  public Built<BackendProgram> compile(Compilation source) {
    return NvrtcCompiler.compile(device.capability, source)
        .map(image -> CudaProgram.load(device, driver, image));
  }

  @Override
  public BackendProgram load(byte[] binary, String ptx) {
    return CudaProgram.load(device, driver, CudaImage.describedBy(ptx, binary));
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return CudaProgram.load(device, driver, CudaImage.of(binary));
  }

  @Override
  public String compilerIdentity() {
    return NvrtcCompiler.identity();
  }
}
