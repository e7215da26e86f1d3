package dev.gamboa.internal.backend.hip;

import static dev.gamboa.internal.backend.hip.HipStatus.check;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.backend.common.Scratch;
import dev.gamboa.internal.spi.Backend;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.Discovery;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.support.signals.SignalGuard;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds AMD devices through HIP. */
public final class HipBackend implements Backend {
  /** All that is called without asking first. Every HIP since 5.0 has these. */
  private static final String REQUIRED =
      """
      hipInit hipRuntimeGetVersion hipGetErrorName hipGetDeviceCount hipGetDevice hipSetDevice
      hipDeviceGetName hipDeviceGetAttribute hipDeviceTotalMem hipDeviceGetPCIBusId
      hipDevicePrimaryCtxRetain hipDeviceSynchronize hipThreadExchangeStreamCaptureMode
      hipStreamCreateWithFlags hipStreamDestroy hipStreamSynchronize hipStreamIsCapturing
      hipStreamWaitEvent hipEventCreateWithFlags hipEventDestroy hipEventRecord hipEventQuery
      hipEventSynchronize hipEventElapsedTime hipMalloc hipMallocManaged hipFree hipHostMalloc
      hipHostFree hipHostRegister hipHostUnregister hipHostGetDevicePointer hipMemcpyAsync
      hipMemcpy2DAsync hipMemsetAsync hipModuleLoadData hipModuleUnload hipModuleGetFunction
      hipModuleLaunchKernel hipStreamBeginCapture hipStreamEndCapture hipGraphInstantiateWithFlags
      hipGraphDestroy hipGraphLaunch hipGraphExecDestroy hipGetLastError hipPointerGetAttributes hipMemGetAddressRange
      hipStreamQuery hipPointerGetAttribute hipDeviceCanAccessPeer hipDeviceEnablePeerAccess hipModuleGetGlobal
      hipModuleOccupancyMaxActiveBlocksPerMultiprocessor hipModuleOccupancyMaxPotentialBlockSize
      """;

  private final HiprtcCompiler compiler = new HiprtcCompiler();

  @Override
  public ForeignRuntime runtime() {
    return ForeignRuntime.HIP;
  }

  @Override
  public Discovery discover() {
    // Or else a free or a wait in HIP 7 keeps other threads from a busy stream until it is idle.
    SignalGuard.tellDrivers("DEBUG_CLR_BATCH_CPU_SYNC_SIZE", "0");
    // Now, before an OpenCL driver can bring in a libstdc++ that is too old for it.
    var _ = compiler.library();
    Libraries.require(runtime(), Hip.library(), REQUIRED);
    // Where there is a card, HIP builds its own copy kernels as it starts.
    if (Files.exists(Path.of("/dev/kfd"))) {
      compiler.loadBackEnd();
    }
    SignalGuard.disarmLoadedCompilers();
    int status = Hip.hipInit(0);
    if (status == Hip.hipErrorInvalidDevice()) {
      // HIP 5 says so when there is no device at all.
      throw HipStatus.noDevice(status, "hipInit");
    }
    check(status, "hipInit");
    MemorySegment cell = Scratch.ofThread();
    check(Hip.hipRuntimeGetVersion(cell), "hipRuntimeGetVersion");
    HipVersion version = new HipVersion(cell.get(JAVA_INT, 0));
    var platform = new PlatformFacts("HIP", "AMD", version.toString(), "", List.of());
    check(Hip.hipGetDeviceCount(cell), "hipGetDeviceCount");
    int count = cell.get(JAVA_INT, 0);
    List<BackendDevice> devices = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      devices.add(new HipDevice(id, platform, version, compiler));
    }
    return new Discovery(List.of(platform), devices, count == 0 ? "No AMD GPU is visible" : "");
  }

  @Override
  public List<LibraryFacts> libraries() {
    return List.of(Libraries.facts(Hip.library()), compiler.library());
  }
}
