package dev.gamboa.internal.backend.amd;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelFacts;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Code that HIP has loaded, and that HSA loads too before its first launch on an HSA queue. */
final class PairedProgram implements AmdProgram {
  private final AmdProgram hip;
  private final BackendContext hsaContext;

  private volatile @Nullable BackendProgram hsa;

  /** Each runtime has its own copy of the variables, and only HIP's is given out. */
  private boolean gaveOutVariable;

  private final class Kernel implements BackendKernel {
    private final String name;
    private final BackendKernel inHip;
    private volatile @Nullable BackendKernel inHsa;

    Kernel(String name, BackendKernel inHip) {
      this.name = name;
      this.inHip = inHip;
    }

    @Override
    public KernelFacts facts() {
      return inHip.facts();
    }

    @Override
    public MemorySegment handle() {
      return inHip.handle();
    }

    @Override
    public @Nullable Occupancy occupancy() {
      return inHip.occupancy();
    }

    @Override
    public BackendKernel in(ForeignRuntime runtime) {
      if (runtime != ForeignRuntime.HSA) {
        return inHip;
      }
      BackendKernel kernel = inHsa;
      if (kernel == null) {
        kernel = findInHsa(name);
        inHsa = kernel;
      }
      return kernel;
    }
  }

  PairedProgram(BackendProgram hip, BackendContext hsaContext) {
    this.hip = (AmdProgram) hip;
    this.hsaContext = hsaContext;
  }

  /** Launches on different streams can be the first. */
  private synchronized BackendKernel findInHsa(String name) {
    return requireNonNull(requireNonNull(hsa).kernel(name), name);
  }

  @Override
  public boolean isLoadedFor(BackendStream stream) {
    return hsa != null || !stream.traits().runtimes().contains(ForeignRuntime.HSA);
  }

  @Override
  public void loadFor(BackendStream stream) {
    if (!isLoadedFor(stream)) {
      refuseBoth(gaveOutVariable);
      hsa = hsaContext.load(hip.binary());
    }
  }

  @Override
  public @Nullable BackendKernel kernel(String name) {
    BackendKernel kernel = hip.kernel(name);
    return kernel == null ? null : new Kernel(name, kernel);
  }

  @Override
  public CodeObject code() {
    return hip.code();
  }

  @Override
  public @Nullable Variable variable(String name) {
    refuseBoth(hsa != null);
    Variable variable = hip.variable(name);
    gaveOutVariable |= variable != null;
    return variable;
  }

  private static void refuseBoth(boolean both) {
    if (both) {
      throw new UnavailableException(
          ForeignRuntime.HSA,
          "An HSA queue beside HIP has its own copy of a program's variables, which Program.global cannot reach; launch this program on HIP streams only, or set gamboa.runtimes=hsa");
    }
  }

  @Override
  public MemorySegment handle() {
    return hip.handle();
  }

  @Override
  public synchronized void release() {
    BackendProgram inHsa = hsa;
    if (inHsa != null) {
      inHsa.release();
      hsa = null;
    }
    hip.release();
  }
}
